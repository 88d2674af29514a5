#include <fmt/core.h>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/hardware/read.h"
#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inspection/scenario.h"
#include "foucault/inverse/effects.h"
#include "foucault/signals/write.h"

namespace foucault::cli {
namespace {

int run_disturb(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  output_format(output);
  Signals signals = read_signals(arguments.operands[0], console_progress(arguments));
  std::optional<Scenario> scenario;
  if (arguments.has("study"))
    scenario = read_scenario(arguments.required("study"));
  else if (!signals.scenario.empty() && is_simulated(signals))
    scenario = parse_scenario(signals.scenario, signals.source + " (its scenario)");
  MeasurementEffects effects = scenario ? scenario->study().training.effects : MeasurementEffects();
  if (const auto bench = arguments.choice("bench", bench_names)) effects.bench = bench_names[*bench];
  for (const std::string& line : arguments.all("set")) read_toml(line, "--set", keys_of(effects), [] {});

  const std::size_t earlier_steps = signals.history.size();
  const std::string source = signals.source;
  signals = inverse::with_effects(std::move(signals), effects,
                                  arguments.count("seed").value_or(scenario ? scenario->seed() : 0));
  if (signals.history.size() == earlier_steps)
    throw InputError("{}: no effect is asked for; give one, such as --set noise_of_peak=0.01", source);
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
