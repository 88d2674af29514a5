#include "foucault/cli/commands.h"
#include "foucault/cli/requests.h"
#include "foucault/signals/write.h"

namespace foucault::cli {
namespace {

int run_channels(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  output_format(output);
  write_derived_signals(output, jobs::channels(request_of(arguments)));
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
