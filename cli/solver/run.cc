#include "foucault/cli/commands.h"
#include "foucault/cli/requests.h"
#include "foucault/jobs/solving/solving_jobs.h"

namespace foucault::cli {
namespace {

int run_whole_study(const Arguments& arguments) {
  print_findings(arguments, jobs::run_study(request_of(arguments)));
  return 0;
}

}  // namespace

Command run_command() {
  return {.operands = "SCENARIO",
          .description =
              "Runs a whole study: simulates the cases, trains as [study] says, and tests on the cases with\n"
              "role = \"test\". Leaves signals.h5, model.h5, summary.json, report.html and the resolved "
              "scenario.\n"
              "A signals.h5 of the same cases is used again, so a changed [study] costs no simulation.",
          .example = "foucault run scenarios/magnetic-plate.toml -o study",
          .options = {{"output,o", "DIR", "the folder for the results", Product::study},
                      {"json", "", "print the summary as JSON"}},
          .run = run_whole_study};
}

}  // namespace foucault::cli
