#include <algorithm>

#include "foucault/jobs/jobs.h"

namespace foucault::jobs {
namespace {

ImportOptions reading_options(const Request& request) {
  ImportOptions options{.columns = request.words("columns"),
                        .frequency_hz = request.number("frequency"),
                        .channel = request.text("channel")};
  if (const auto mark = request.choice("decimal", {"point", "comma"}))
    options.decimal_mark = mark == 0 ? '.' : ',';
  if (const auto picofarads = request.number("tank-capacitance-pf"))
    options.tank_capacitance = *picofarads * 1e-12;
  if (const auto traces = request.choice("traces", {"rows", "cases", "channels"}))
    options.traces = static_cast<ImportOptions::Traces>(*traces);
  options.time_step_s = request.number("time-step");
  options.times = {.trigger_s = request.number("trigger"), .speed_mm_per_s = request.number("speed")};
  if (request.has("zero")) {
    const std::vector<double> times = request.numbers("zero", "FROM:TO");
    options.times.zero_s = {times[0], times[1]};
  }
  if (request.has("gates")) {
    const std::vector<double> gates = request.numbers("gates", "FIRST:LAST:COUNT");
    options.times.gates = {gates[0], gates[1], static_cast<std::size_t>(std::clamp(gates[2], 0.0, 1e6))};
  }
  return options;
}

Corrections asked_corrections(const Request& request, const ImportOptions& options) {
  const auto file = [&](const std::string& name, const ImportOptions& reading) {
    const auto path = request.text(name);
    return path ? std::optional(request.signals(*path, reading)) : std::nullopt;
  };
  Corrections corrections{.air = file("air", options),
                          .sound_metal = file("sound", options),
                          .fit_stray_capacitance = request.text("stray-capacitance-pf") == "fit",
                          .fit_wire_resistance = request.text("wire-resistance-ohm") == "fit",
                          .resistance_drift = request.has("drift"),
                          .baseline = request.has("baseline"),
                          .measured_notch = file("notch", options),
                          .expected_notch = file("notch-expected", {})};
  if (!corrections.fit_stray_capacitance)
    if (const auto picofarads = request.number("stray-capacitance-pf"))
      corrections.stray_capacitance = *picofarads * 1e-12;
  if (!corrections.fit_wire_resistance) corrections.wire_resistance = request.number("wire-resistance-ohm");
  return corrections;
}

}  // namespace

ImportPlan measurement_plan(const Request& request, const std::vector<std::string>& inputs) {
  ImportPlan plan{.options = reading_options(request)};
  for (const std::string& input : inputs) plan.files.push_back(request.labelled(input));
  plan.corrections = asked_corrections(request, plan.options);
  return plan;
}

}  // namespace foucault::jobs
