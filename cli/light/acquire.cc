#include "foucault/hardware/acquire.h"

#include <iostream>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/interrupt.h"
#include "foucault/hardware/connect.h"
#include "foucault/support/error.h"

namespace foucault::cli {
namespace {

AnalyzerSettings analyzer_settings(const Arguments& arguments) {
  AnalyzerSettings settings{.speed = static_cast<AnalyzerSettings::Speed>(
                                arguments.choice("speed", {"fast", "medium", "slow"}).value_or(1))};
  if (arguments.has("level-v") && arguments.has("level-a"))
    throw InputError("give --level-v or --level-a, not both");
  settings.is_current = arguments.has("level-a");
  settings.level =
      arguments.number(settings.is_current ? "level-a" : "level-v", {1e-6, 20}).value_or(settings.level);
  return settings;
}

AcquireOptions acquire_options(const Arguments& arguments) {
  AcquireOptions options{.label = arguments.text("label").value_or(""),
                         .coil = arguments.text("coil"),
                         .repeats = arguments.count("repeats").value_or(1),
                         .analyzer = analyzer_settings(arguments),
                         .progress = console_progress(arguments)};
  options.case_name =
      arguments.text("name").value_or(std::filesystem::path(arguments.required("output")).stem().string());
  options.settling_s = arguments.number("settle-s", {0, 600}).value_or(options.settling_s);
  options.is_homed = arguments.has("homed");
  options.force = arguments.has("force");
  options.origin = static_cast<AcquireOptions::Origin>(
      arguments.choice("origin", {"checked", "kept", "here"}).value_or(0));
  for (const int axis : {0, 1}) {
    const std::string name = axis == 0 ? "travel-x-mm" : "travel-z-mm";
    if (!arguments.has(name)) continue;
    const std::vector<double> ends = arguments.numbers(name, "LOW:HIGH");
    options.travel[axis] = {ends[0], ends[1]};
  }
  return options;
}

void ask_operator(const std::string& instruction) {
  std::cerr << instruction << ", then press Enter: " << std::flush;
  if (std::string line; !std::getline(std::cin, line)) throw Error("interrupted");
}

int run_acquire(const Arguments& arguments) {
  const Scenario scenario = read_scenario(arguments.operands[0]);
  AcquireOptions options = acquire_options(arguments);
  ConnectOptions connection{.stop = options.stop = &catch_interrupts()};
  connection.timeout_s = arguments.number("timeout-s", {0.01, 3600}).value_or(connection.timeout_s);
  connection.speed_mm_per_s =
      arguments.number("feed-mm-per-s", {0.01, 1000}).value_or(connection.speed_mm_per_s);
  connection.baud = static_cast<unsigned>(arguments.count("baud", {300, 4e6}).value_or(connection.baud));
  const std::string output = arguments.required("output");
  const std::unique_ptr<Analyzer> analyzer = connect_analyzer(arguments.required("analyzer"), connection);
  std::unique_ptr<Stage> stage;
  if (const auto address = arguments.text("stage"))
    stage = address == "manual" ? make_manual_stage(ask_operator, !scenario.setup().scan.z_mm.empty())
                                : connect_stage(*address, connection);
  const AcquireSummary summary = acquire(scenario, *analyzer, stage.get(), output, options);
  fmt::print("{}: {} readings{}\n", output, summary.stored,
             summary.resumed > 0 ? fmt::format(", {} of them from an earlier run", summary.resumed) : "");
  if (summary.missing > 0)
    throw Error("{}: {} points have no valid reading; the same command tries them again", output,
                summary.missing);
  return 0;
}

}  // namespace

Command acquire_command() {
  return {.operands = "SCENARIO",
          .description =
              "Runs the scenario's line, raster or sweep on a bench, relative to where the stage stands. "
              "Each reading\n"
              "goes at once to OUT.journal.csv, and the same command resumes a broken scan. The drivers have "
              "been\n"
              "tested on simulators ('foucault virtual-bench'), not on real instruments.",
          .example =
              "foucault acquire scenarios/team15-900hz.toml --analyzer wk6500b://HOST:2000 --stage "
              "grbl:/dev/ttyUSB0 -o scan.h5",
          .options = {{"output,o", "OUT", "the signals to write, .h5 or .csv", Product::scan},
                      {"analyzer", "ADDRESS", "wk6500b://HOST:PORT or e4980a://HOST:PORT"},
                      {"stage", "ADDRESS", "grbl:DEVICE, marlin:DEVICE or manual; a sweep needs none"},
                      {"repeats", "N", "run the scan N times, as cases of one group"},
                      {"name", "NAME", "the case's name (default: that of OUT)"},
                      {"label", "LABEL", "the specimen's class"},
                      {"coil", "NAME", "the coil on the analyzer (default: the only driven one)"},
                      {"level-v", "V", "the drive in RMS volts (default: 0.5)"},
                      {"level-a", "A", "or in RMS amperes"},
                      {"speed", "SPEED", "the analyzer's: fast, medium (default) or slow"},
                      {"feed-mm-per-s", "V", "the stage's speed (default: 5)"},
                      {"settle-s", "T", "the pause after each move (default: 0.1)"},
                      {"homed", "", "you have homed the stage since it was switched on, so its limits hold"},
                      {"travel-x-mm", "LOW:HIGH",
                       "or the free way round the start; without either, nothing moves"},
                      {"travel-z-mm", "LOW:HIGH", "likewise across the scan, on the stage's Y"},
                      {"origin", "WHERE",
                       "to resume after the stage lost its position: kept (it was homed again) or here (the "
                       "probe is back at the scan's zero)"},
                      {"timeout-s", "T", "the longest wait for a reply (default: 10)"},
                      {"baud", "N", "the stage's baud rate (default: 115200; a stock Marlin has 250000)"}},
          .run = run_acquire};
}

}  // namespace foucault::cli
