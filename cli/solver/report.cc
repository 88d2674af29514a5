#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/report_options.h"
#include "foucault/study/scenario_page.h"

namespace foucault::cli {
namespace {

int run_scenario_report(const Arguments& arguments) {
  const std::string output = page_file(arguments);
  const Progress progress = console_progress(arguments);
  scenario_page(read_scenario(arguments.operands[0], progress), progress).write(output);
  return 0;
}

}  // namespace

Command scenario_report_command() { return describe_report(run_scenario_report); }

}  // namespace foucault::cli
