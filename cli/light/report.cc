#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/lab_solver.h"
#include "foucault/cli/report_options.h"
#include "foucault/hardware/read.h"
#include "foucault/report/signals_report.h"

namespace foucault::cli {
namespace {

int run_report(const Arguments& arguments) {
  const std::string& file = arguments.operands[0];
  if (is_scenario_file(file)) hand_over_to_solver();
  const std::string output = page_file(arguments);
  report::signals_page(read_signals(file, console_progress(arguments))).write(output);
  return 0;
}

}  // namespace

Command report_command() { return describe_report(run_report); }

}  // namespace foucault::cli
