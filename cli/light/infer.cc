#include <fmt/core.h>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/inverse/model_file.h"
#include "foucault/inverse/output/json.h"
#include "foucault/inverse/output/text.h"
#include "foucault/inverse/sweep.h"

namespace foucault::cli {
namespace {

int run_infer(const Arguments& arguments) {
  const inverse::Model model = inverse::load_model(arguments.operands[0]);
  const Progress progress = console_progress(arguments);
  const std::vector<std::string> files(arguments.operands.begin() + 1, arguments.operands.end());
  Signals signals = import_files(measurement_plan(arguments, files, progress), progress);
  if (const std::string caveat = model.caveat_for(signals); !caveat.empty())
    progress.warn(fmt::format("{}: {}", arguments.operands[0], caveat));
  if (arguments.has("sweep")) {
    const std::vector<inverse::Answer> found = inverse::sweep(model, signals);
    fmt::print("{}",
               arguments.has("json") ? inverse::json_text(found) : inverse::sweep_text(found, signals.cases));
  } else {
    const std::vector<inverse::Answer> answers = model.infer(std::move(signals));
    fmt::print("{}", arguments.has("json") ? inverse::json_text(answers) : inverse::answers_text(answers));
  }
  return 0;
}

}  // namespace

Command infer_command() {
  return {.operands = "MODEL SIGNALS...",
          .description =
              "Gives each scan's class with its confidence, and its place and sizes with 90 % intervals.\n"
              "Scans are resampled to the model's positions. One that shows no defect, or is unlike the\n"
              "training set, is flagged. Several files are joined as 'import' joins them.",
          .example = "foucault infer study/model.h5 scans.csv --json",
          .options =
              with_measurement_options({{"sweep", "", "slide along long scans and list every defect found"},
                                        {"json", "", "print a list of {case, label, x_mm, ...}"}}),
          .run = run_infer};
}

}  // namespace foucault::cli
