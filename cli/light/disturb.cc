#include <fmt/core.h>

#include "foucault/cli/commands.h"
#include "foucault/cli/requests.h"
#include "foucault/signals/write.h"

namespace foucault::cli {
namespace {

int run_disturb(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  output_format(output);
  const Signals signals = jobs::disturb(request_of(arguments));
  write_signals(output, signals);
  fmt::print("{}: {} scans with {}\n", output, signals.cases.size(), signals.history.back());
  return 0;
}

}  // namespace

Command disturb_command() {
  return {
      "SIGNALS",
      "Writes signals as a bench would have measured them, with the noise, wobble and other effects that\n"
      "'train' adds. They are those of the scenario's [study], on a careful bench; options override that.",
      "foucault disturb signals.h5 -o noisy.h5 --bench ideal --set noise_of_peak=0.01 --set repeats=5",
      {{"output,o", "OUT", "the signals to write, .h5 or .csv", Product::signals},
       {"set", "KEY=VALUE", "any key of [study.effects] as TOML; may be repeated"},
       {"bench", "B",
        "what they are added to: auto (default: careful, for simulated cases), careful or ideal"},
       {"study", "SCENARIO", "take the effects from this scenario's [study]"},
       {"seed", "N", "decides every random draw (default: the scenario's)"}},
      run_disturb};
}

}  // namespace foucault::cli
