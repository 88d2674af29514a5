#include "foucault/cli/commands.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/cli/requests.h"
#include "foucault/jobs/solving/solving_jobs.h"

namespace foucault::cli {
namespace {

int run_invert(const Arguments& arguments) { return present(arguments, jobs::invert); }

}  // namespace

Command invert_command() {
  return {
      "SCENARIO SIGNALS...",
      "Fits the scenario's {min, max} numbers to each case of the signals, and gives 90 % intervals.\n"
      "Several [[case]] tables, or a list of shapes, are candidates that it ranks.\n"
      "shape = \"free\", or a slot with profile = \"free\", finds the outline itself, with a band round it.\n"
      "Several files of signals are joined, as by 'import'.",
      "foucault invert scenarios/invert-team15.toml examples/measured/team15-900hz.csv -o fit.html",
      with_measurement_options(
          {{"calibrate", "FILE:KEY=VALUE,...",
            "a standard or a notch, and its own numbers or STANDARD.toml; may be repeated"},
           {"indications", "", "fit each indication of long pulls or rasters, as 'indications' finds them"},
           {"component", "real|imaginary", "fit only the resistance, or only the reactance"},
           {"repeats", "mean|each", "how to fit a specimen's repeats (default: mean for measured sweeps)"},
           {"start", "MODEL", "take the first guesses from a trained model"},
           {"surrogate", "DATABASE", "interpolate a database of this scenario instead of solving"},
           {"model-error", "E",
            "count a smooth error of this share, in place of a real probe's usual errors"},
           {"tolerance", "T", "the solver's tolerance (default: the scenario's)"},
           {"output,o", "REPORT.html", "draw the fit over the data, and the defect found", Product::page},
           {"json", "", "print the result as JSON"}}),
      run_invert};
}

}  // namespace foucault::cli
