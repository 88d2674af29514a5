#include "foucault/cli/commands.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/cli/requests.h"

namespace foucault::cli {
namespace {

int run_infer(const Arguments& arguments) { return present(arguments, jobs::infer); }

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
