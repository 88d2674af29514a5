#include "foucault/study/run.h"

#include <fmt/core.h>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/study/pages/run_summary.h"

namespace foucault::cli {
namespace {

int run_whole_study(const Arguments& arguments) {
  const std::filesystem::path folder = arguments.required("output");
  const Progress progress = console_progress(arguments);
  const study::Study study = study::run_study(read_scenario(arguments.operands[0], progress), folder,
                                              progress, arguments.has("force"));
  fmt::print("{}", arguments.has("json")
                       ? study::summary_json(study)
                       : study::summary_text(study) + "Report: " + (folder / "report.html").string() + "\n");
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
