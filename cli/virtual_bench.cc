#include "foucault/hardware/virtual_bench.h"

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/interrupt.h"
#include "foucault/cli/requests.h"
#include "foucault/hardware/read.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/support/error.h"

namespace foucault::cli {
namespace {

VirtualBenchOptions bench_options(const Arguments& arguments) {
  VirtualBenchOptions options{
      .port = static_cast<unsigned short>(arguments.count("port", {0, 65535}).value_or(0)),
      .acknowledgement = static_cast<Acknowledgement>(
          arguments.choice("acknowledge", {"none", "space", "line"}).value_or(0)),
      .coil = arguments.text("coil"),
      .noise_ohm = arguments.number("noise-ohm", {0, 1e6}).value_or(0),
      .faults = FaultPlan(arguments.words("fault"))};
  options.analyzer = arguments.text("analyzer").value_or(options.analyzer);
  options.stage = arguments.text("stage").value_or(options.stage);
  options.seed = arguments.count("seed").value_or(options.seed);
  Carriage::Mechanics& mechanics = options.mechanics;
  mechanics.travel_mm = arguments.number("travel-mm", {1, 1e5}).value_or(mechanics.travel_mm);
  mechanics.steps_per_mm.fill(
      arguments.number("steps-per-mm", {1, 1e4}).value_or(options.stage == "grbl" ? 800 : 80));
  mechanics.acceleration = arguments.number("acceleration", {0.1, 1e6}).value_or(mechanics.acceleration);
  mechanics.pace = arguments.number("pace", {0.01, 1e6}).value_or(mechanics.pace);
  options.controller.is_homed = !arguments.has("unhomed");
  if (const auto baud = arguments.count("baud", {300, 4e6})) options.baud = static_cast<unsigned>(*baud);
  return options;
}

Signals bench_specimen(const Arguments& arguments) {
  const std::string& file = arguments.operands[0];
  const auto name = arguments.text("case");
  if (is_scenario_file(file)) {
    return linked_solver().simulate_specimen(read_scenario(file), name);
  }
  const Signals signals = read_signals(file, console_progress(arguments));
  return name ? select_cases(signals, find_cases(signals, *name)) : signals;
}

int run_virtual_bench(const Arguments& arguments) {
  const VirtualBenchOptions options = bench_options(arguments);
  const Signals specimen = bench_specimen(arguments);
  VirtualBench bench(specimen, options);
  const StopRequest& stop = catch_interrupts();
  fmt::print("--analyzer {} --stage {}{}{}\n", bench.analyzer_address(), bench.stage_address(),
             options.controller.is_homed ? " --homed" : "",
             options.baud ? fmt::format(" --baud {}", *options.baud) : "");
  std::fflush(stdout);
  if (!arguments.has("quiet"))
    fmt::print(stderr,
               "Simulating case '{}'. Give these options to 'foucault acquire'; Ctrl-C ends the bench.\n",
               specimen.cases.front().name);
  bench.serve(stop);
  return 0;
}

}  // namespace

Command virtual_bench_command() {
  return {
      .operands = "SCENARIO|SIGNALS",
      .description =
          "Simulates an analyzer on a loopback port and a stage on a pseudo-terminal, which speak the real "
          "protocols\n"
          "and answer from a simulated specimen. It prints the options for 'foucault acquire', and serves "
          "until Ctrl-C.",
      .example = "foucault virtual-bench scenarios/team15-900hz.toml --noise-ohm 0.02",
      .options = {{"case", "NAME", "the specimen (default: the first case)"},
                  {"coil", "NAME", "the coil on the analyzer (default: the first driven one)"},
                  {"analyzer", "MODEL", "wk6500b (default) or e4980a"},
                  {"stage", "FIRMWARE", "grbl (default) or marlin"},
                  {"port", "N", "the analyzer's port (default: any free one)"},
                  {"noise-ohm", "S", "the standard deviation of noise on R and X"},
                  {"seed", "N", "of the noise"},
                  {"travel-mm", "L", "the stage's travel, with the start in its middle (default: 400)"},
                  {"steps-per-mm", "N", "the stage's (default: 800 for grbl, 80 for marlin)"},
                  {"acceleration", "A", "the stage's, in mm/s^2 (default: 500)"},
                  {"unhomed", "", "start the stage as just switched on"},
                  {"baud", "N", "the only rate at which the stage answers (default: any)"},
                  {"pace", "N", "move the stage N times faster than life"},
                  {"acknowledge", "STYLE", "the 6500B's answer to a setting: none (default), space or line"},
                  {"fault", "KIND[@N[-M]]",
                   "go wrong at the N-th reading (late, silence, cut, drop, invalid, overload, "
                   "negative-overload) or move (alarm, reset, stall), or split every reply"}},
      .run = run_virtual_bench};
}

}  // namespace foucault::cli
