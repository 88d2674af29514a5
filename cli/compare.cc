#include "foucault/cli/commands.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/cli/requests.h"

namespace foucault::cli {
namespace {

int run_compare(const Arguments& arguments) { return present(arguments, jobs::compare); }

}  // namespace

Command compare_command() {
  return {
      .operands = "SCENARIO|SIGNALS MEASURED",
      .description =
          "Lays a simulation over a measurement, on the measurement's grid, and prints the RMS of their "
          "complex\n"
          "difference over the measured peak, and the errors of peak and phase. Nothing is fitted unless "
          "asked.",
      .example =
          "foucault compare scenarios/team15-900hz.toml examples/measured/team15-900hz.csv -o team15.html",
      .options = with_measurement_options(
          {{"output,o", "PAGE.html", "plot overlays, residuals and the impedance plane", Product::page},
           {"json", "", "print JSON"},
           {"max-error", "LIMIT",
            "exit with 1 if RMS over peak, overall or of one frequency or channel, is above this, such as "
            "4%"},
           {"case", "NAME", "the simulated case (default: pair cases by name)"},
           {"fit", "WHAT", "fit any of gain, phase, shift and offset, such as gain,phase"}}),
      .run = run_compare};
}

}  // namespace foucault::cli
