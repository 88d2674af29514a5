#include "foucault/signals/channels.h"

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/hardware/read.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/signals/write.h"

namespace foucault::cli {
namespace {

/// The signals of --NAME FILE, or of the input, cut down to the cases of --NAME-case.
std::optional<Signals> calibration_signals(const Arguments& arguments, const std::string& name,
                                           const Signals& input) {
  const auto file = arguments.text(name);
  const auto chosen = arguments.text(name + "-case");
  std::optional<Signals> signals;
  if (file) signals = read_signals(*file, console_progress(arguments));
  const Signals& source = signals ? *signals : input;
  return chosen ? select_cases(source, find_cases(source, *chosen)) : signals;
}

int run_channels(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  output_format(output);
  Signals signals = read_signals(arguments.operands[0], console_progress(arguments));
  ChannelPlan plan{.kept = arguments.words("keep"),
                   .ring = calibration_signals(arguments, "ring", signals),
                   .lift_off = calibration_signals(arguments, "lift-off", signals)};
  for (const std::string& pair : arguments.all("difference")) {
    const auto coils = option_parts("difference", pair, "COIL,COIL");
    plan.differences.emplace_back(coils[0], coils[1]);
  }
  if (arguments.has("mix")) {
    const std::vector<double> frequencies = arguments.numbers("mix", "PRIMARY_HZ,AUXILIARY_HZ");
    plan.mix_hz = {frequencies[0], frequencies[1]};
  }
  derive_channels(signals, std::move(plan));
  write_derived_signals(output, signals);
  return 0;
}

}  // namespace

Command channels_command() {
  return {
      .operands = "SIGNALS",
      .description =
          "Derives an inspector's channels from simulated or measured signals: differences of two coils, "
          "then\n"
          "a two-frequency mix that cancels a support ring, then a rotation that lays lift-off flat.",
      .example = "foucault channels tube.h5 --difference lead,trail --ring-case support -o mixed.h5",
      .options = {{"output,o", "OUT", "the signals to write, .h5 or .csv", Product::signals},
                  {"difference", "A,B", "add the channel A-B; may be repeated"},
                  {"ring", "FILE", "mix two frequencies so that this scan of a support ring cancels"},
                  {"ring-case", "NAME", "the ring's case, group or label, in --ring or else in SIGNALS"},
                  {"mix", "PRIMARY_HZ,AUXILIARY_HZ",
                   "the frequencies to mix (default: the higher and the lower of two)"},
                  {"lift-off", "FILE", "rotate so that these readings at growing gaps run flat to the left"},
                  {"lift-off-case", "NAME", "their case, group or label, in --lift-off or else in SIGNALS"},
                  {"keep", "CHANNELS", "write only these, such as lead-trail"}},
      .run = run_channels};
}

}  // namespace foucault::cli
