#include <fmt/core.h>

#include <utility>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/cli/report_options.h"
#include "foucault/indications/survey_output.h"
#include "foucault/indications/windows.h"
#include "foucault/inverse/model_file.h"
#include "foucault/inverse/output/json.h"
#include "foucault/inverse/output/text.h"
#include "foucault/inverse/sweep.h"

namespace foucault::cli {
namespace {

int run_infer(const Arguments& arguments) {
  if (arguments.has("sweep") && arguments.has("indications"))
    throw InputError("give either --sweep or --indications");
  const std::string page = arguments.has("output") ? page_file(arguments) : "";
  const inverse::Model model = inverse::load_model(arguments.operands[0]);
  const Progress progress = console_progress(arguments);
  const std::vector<std::string> files(arguments.operands.begin() + 1, arguments.operands.end());
  Signals signals = import_files(measurement_plan(arguments, files, progress), progress);
  const std::string caveat = model.caveat_for(signals);
  if (!caveat.empty()) progress.warn(fmt::format("{}: {}", arguments.operands[0], caveat));
  const std::vector<CaseInfo> scans = signals.cases;
  std::optional<indications::Survey> survey;
  std::vector<inverse::Answer> answers;
  if (arguments.has("indications")) {
    survey = indications::find_indications(std::move(signals), {}, progress);
    indications::Windows windows = cut_windows(*survey, model.inputs.x_mm, model.inputs.z_mm);
    answers = infer_each(model, windows);
    signals = std::move(windows.signals);
  } else {
    // Only a page needs them afterwards.
    Signals given = page.empty() ? std::exchange(signals, {}) : signals;
    answers =
        arguments.has("sweep") ? inverse::sweep(model, std::move(given)) : model.infer(std::move(given));
  }
  if (!page.empty())
    indications::answers_page(answers, signals, survey ? &*survey : nullptr, caveat).write(page);
  fmt::print("{}", arguments.has("json")    ? inverse::json_text(answers)
                   : arguments.has("sweep") ? inverse::sweep_text(answers, scans)
                   : answers.empty()        ? "No indication stands above the noise.\n"
                                            : inverse::answers_text(answers));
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
          .options = with_measurement_options(
              {{"sweep", "", "slide along long scans and list every defect found"},
               {"indications", "",
                "answer for each indication of long pulls or rasters, as 'indications' finds them"},
               {"output,o", "REPORT.html", "list and draw the answers", Product::page},
               {"json", "", "print a list of {case, label, x_mm, ...}"}}),
          .run = run_infer};
}

}  // namespace foucault::cli
