#include "foucault/cli/measurement_options.h"
#include "foucault/signals/write.h"

#include <fmt/format.h>

namespace foucault::cli {
namespace {

ImportOptions reading_options(const Arguments& arguments) {
  ImportOptions options{.columns = arguments.words("columns"),
                        .frequency_hz = arguments.number("frequency"),
                        .channel = arguments.text("channel")};
  if (const auto mark = arguments.choice("decimal", {"point", "comma"}))
    options.decimal_mark = mark == 0 ? '.' : ',';
  if (const auto picofarads = arguments.number("tank-capacitance-pf"))
    options.tank_capacitance = *picofarads * 1e-12;
  if (const auto traces = arguments.choice("traces", {"rows", "cases", "channels"}))
    options.traces = static_cast<ImportOptions::Traces>(*traces);
  options.time_step_s = arguments.number("time-step");
  options.times = {.trigger_s = arguments.number("trigger"), .speed_mm_per_s = arguments.number("speed")};
  if (arguments.has("zero")) {
    const std::vector<double> times = arguments.numbers("zero", "FROM:TO");
    options.times.zero_s = {times[0], times[1]};
  }
  if (arguments.has("gates")) {
    const std::vector<double> gates = arguments.numbers("gates", "FIRST:LAST:COUNT");
    options.times.gates = {gates[0], gates[1], static_cast<std::size_t>(std::clamp(gates[2], 0.0, 1e6))};
  }
  return options;
}

Corrections asked_corrections(const Arguments& arguments, const ImportOptions& options,
                              const Progress& progress) {
  const auto file = [&](const std::string& name, const ImportOptions& reading) {
    const auto path = arguments.text(name);
    return path ? std::optional(import_file(*path, reading, progress)) : std::nullopt;
  };
  Corrections corrections{.air = file("air", options),
                          .sound_metal = file("sound", options),
                          .fit_stray_capacitance = arguments.text("stray-capacitance-pf") == "fit",
                          .fit_wire_resistance = arguments.text("wire-resistance-ohm") == "fit",
                          .resistance_drift = arguments.has("drift"),
                          .baseline = arguments.has("baseline"),
                          .measured_notch = file("notch", options),
                          .expected_notch = file("notch-expected", {})};
  if (!corrections.fit_stray_capacitance)
    if (const auto picofarads = arguments.number("stray-capacitance-pf"))
      corrections.stray_capacitance = *picofarads * 1e-12;
  if (!corrections.fit_wire_resistance) corrections.wire_resistance = arguments.number("wire-resistance-ohm");
  return corrections;
}

}  // namespace

std::vector<Option> with_measurement_options(std::vector<Option> own) {
  own.insert(
      own.end(),
      {{"columns", "NAMES",
        "what the columns hold: one name each, or COLUMN=NAME pairs. Names: frequency_hz, time_s, x_mm, "
        "z_mm, "
        "r_ohm, x_ohm, minus_x_ohm, magnitude_ohm, phase_deg, l_mH, q, d, lp_mH, rp_ohm, z_ohm "
        "(complex), x_v, y_v, "
        "delta_r_ohm, delta_x_ohm, delta_l_uH (or other units), case, repeat, label; r_100kHz_ohm "
        "states a frequency; - skips one"},
       {"frequency", "HZ",
        "the frequency of a table that has no such column, or to store an LC tank's readings at"},
       {"tank-capacitance-pf", "C",
        "take the table's frequency for that of an LC tank with this capacitor, and so find L"},
       {"channel", "NAME", "the coil that was measured, or a channel such as pickup.V"},
       {"decimal", "MARK", "point or comma, where the numbers leave it open"},
       {"traces", "WHAT", "what a table's pulses are: its rows, or its columns as cases or as channels"},
       {"time-step", "S", "the time between the readings of pulses that have no times"},
       {"trigger", "S", "make this time of the file t = 0"},
       {"zero", "FROM:TO", "subtract each trace's mean between these times, in s"},
       {"gates", "FIRST:LAST:COUNT", "average each trace in gates at these logarithmic times, in s"},
       {"speed", "MM_PER_S", "make a scan of a hand probe's trace over time"},
       {"air", "FILE", "take the change from this reading in air"},
       {"sound", "FILE", "take the change from this reading over sound metal"},
       {"baseline", "", "take the change from the line through each scan's ends"},
       {"stray-capacitance-pf", "C|fit",
        "remove this capacitance across the coil, or the one that --air shows"},
       {"wire-resistance-ohm", "R|fit", "remove this resistance, or the one that --air shows"},
       {"drift", "", "remove the wire resistance's drift since the sweep in air"},
       {"notch", "FILE", "set gain and phase from this scan of a reference notch"},
       {"notch-expected", "FILE", "the notch's simulated signal"}});
  return own;
}

ImportPlan measurement_plan(const Arguments& arguments, const std::vector<std::string>& files,
                            const Progress& progress) {
  ImportPlan plan{.options = reading_options(arguments)};
  for (const std::string& file : files) plan.files.push_back({file});
  plan.corrections = asked_corrections(arguments, plan.options, progress);
  return plan;
}

void write_derived_signals(const std::string& file, const Signals& signals) {
  write_signals(file, signals);
  fmt::print("{}: cases {}, {} {}, positions {}, channels {}\n", file, signals.cases.size(),
             signals.is_over_time() ? "times" : "frequencies", signals.samples().size(), signals.x_mm.size(),
             fmt::join(names_of(signals.channels), " "));
  for (const std::string& step : signals.history) fmt::print("  {}\n", step);
}

}  // namespace foucault::cli
