#include "foucault/inspection/reading/pulse_spec.h"

#include <algorithm>

#include "foucault/inspection/reading/curve_file.h"
#include "foucault/inspection/reading/declaring.h"
#include "foucault/inspection/reading/limits.h"
#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/signals/tables/time_headings.h"

namespace foucault {
namespace {

constexpr double longest_s = 1e6;
constexpr std::size_t most_table_rows = 100'000;

void load_pulse_table(Curve& table, const std::filesystem::path& scenario) {
  const CurveFile file = read_curve_file(table, "pulse.table", scenario, most_table_rows);
  const auto& [time, value] = file.headings;
  if (!time.text.empty() && !time_unit(time) && !(is_time(time) && time.unit.empty()))
    throw KeyError("pulse.table", "names a table whose first column, '{}', is no time in s, ms, us or ns",
                   time.text);
  const std::optional<Unit> unit = parse_unit(value.unit);
  const double scale =
      unit && unit->dimension == Unit::Dimension::voltage ? unit->scale : current_unit(value).value_or(1);
  for (const auto& [at, level] : file.points)
    table.points.emplace_back(at * time_unit(time).value_or(1), level * scale);
}

void check_pulse_table(const PulseSpec& pulse) {
  const std::vector<std::pair<double, double>>& points = pulse.table.points;
  if (points.empty())
    throw KeyError("pulse.table",
                   "is missing; give pairs of a time in seconds and a value, or a file's name");
  const auto fall = std::ranges::is_sorted_until(points, {}, &std::pair<double, double>::first);
  if (fall != points.end())
    throw KeyError("pulse.table", "goes back in time, from {:g} to {:g} s", std::prev(fall)->first,
                   fall->first);
  if (std::ranges::all_of(points, [&](const auto& point) { return point.second == points.front().second; }))
    throw KeyError("pulse.table", "holds one value throughout, which drives no eddy currents");
  const double span = points.back().first - points.front().first;
  if (pulse.period && span > *pulse.period * (1 + 1e-9))
    throw KeyError("pulse.period_s", "is {:g}, and the table is longer: {:g} s", *pulse.period, span);
}

/// How long the drive is on at a time, from the start of its rise to the start of its fall.
double on_time(const PulseSpec& pulse) {
  return pulse.duty.value_or(0.5) * pulse.period.value_or(0) / (pulse.waveform == "bipolar" ? 2 : 1);
}

void check_square_wave(const PulseSpec& pulse) {
  if (!pulse.period)
    throw KeyError("pulse.period_s", "is missing; the waveform '{}' needs it", pulse.waveform);
  const bool is_bipolar = pulse.waveform == "bipolar";
  if (!is_bipolar && pulse.duty == 1)
    throw KeyError("pulse.duty",
                   "is 1, so the current never changes; it must be less, or the waveform 'bipolar'");
  const double on = on_time(pulse);
  const double room = pulse.duty == 1 ? on : std::min(on, *pulse.period / (is_bipolar ? 2 : 1) - on);
  if (pulse.ramp.value_or(0) > room * (1 + 1e-12))
    throw KeyError("pulse.ramp_s", "is {:g}, and the next edge comes after {:g} s", *pulse.ramp, room);
}

void check_waveform_keys(const PulseSpec& pulse) {
  const bool is_table = pulse.waveform == "table";
  const bool is_step = pulse.waveform.starts_with("step");
  const auto refuse = [&](bool is_given, const char* key) {
    if (is_given)
      throw KeyError(fmt::format("pulse.{}", key), "does not apply to the waveform '{}'", pulse.waveform);
  };
  refuse(pulse.ramp && is_table, "ramp_s");
  refuse(pulse.period && is_step, "period_s");
  refuse(pulse.duty && (is_step || is_table), "duty");
  refuse(!is_table && !pulse.table.points.empty(), "table");
  if (is_table)
    check_pulse_table(pulse);
  else if (!is_step)
    check_square_wave(pulse);
}

std::vector<Pulse::Corner> corners_of(const PulseSpec& pulse) {
  const double ramp = pulse.ramp.value_or(0);
  if (pulse.waveform == "step-off") return {{0, 1}, {ramp, 0}};
  if (pulse.waveform == "step-on") return {{0, 0}, {ramp, 1}};
  std::vector<Pulse::Corner> corners;
  for (const auto& [time, value] : pulse.table.points) corners.push_back({time, value});
  if (!corners.empty()) return corners;
  const auto add_edge = [&](double time, double from, double to) {
    if (!corners.empty()) time = std::max(time, corners.back().time);  // the ramps may just fill the period
    corners.insert(corners.end(), {{time, from}, {time + ramp, to}});
  };
  const double half = pulse.period.value_or(0) / 2;
  if (pulse.duty == 1) {
    add_edge(0, -1, 1);
    add_edge(half, 1, -1);
    return corners;
  }
  add_edge(0, 0, 1);
  add_edge(on_time(pulse), 1, 0);
  if (pulse.waveform == "square") return corners;
  add_edge(half, 0, -1);
  add_edge(half + on_time(pulse), -1, 0);
  return corners;
}

}  // namespace

Keys keys_of(PulseSpec& pulse) {
  return {
      required({"waveform",
                &pulse.waveform,
                "What each coil's `current_a` is multiplied by. A step or a period starts at t = 0. `square` "
                "switches between 1 and 0, and `bipolar` has a pulse of 1 and one of -1 in each period.",
                {},
                {"step-off", "step-on", "square", "bipolar", "table"}}),
      at_most(
          scenario_limit::frequencies,
          required(
              {"times_s", &pulse.times, "The times at which the probe is read.", {-longest_s, longest_s}})),
      {"ramp_s", &pulse.ramp, "How long each straight edge takes; 0 if left out.", {0, longest_s}},
      {"period_s", &pulse.period, "Of a square wave, or of a table that repeats.", {0, longest_s, true}},
      {"duty",
       &pulse.duty,
       "The share of the period for which a square wave is on; 0.5 if left out.",
       {0, 1, true}},
      at_most(most_table_rows,
              {"table",
               &pulse.table,
               "Pairs of a time in seconds and a value, or the name of a file with those two columns.",
               {-1e9, 1e9}}),
      {"voltage_v",
       &pulse.voltage,
       "Makes the waveform that of a source of this voltage, which feeds the driven coils in series.",
       {0, 1e9, true}},
      {"resistance_ohm", &pulse.resistance, "Of that whole circuit, with the coils' wire.", {0, 1e9, true}},
  };
}

void complete_drive(SetupSpec& setup, const std::filesystem::path& scenario) {
  PulseSpec& pulse = setup.pulse;
  if (pulse.is_given() != setup.frequencies.values.empty())
    throw KeyError("frequencies_hz", "{}",
                   pulse.is_given() ? "and [pulse] are two drives; give one of them"
                                    : "is missing; give the test frequencies, or a [pulse]");
  if (!pulse.is_given()) return;
  if (pulse.table.points.empty() && !pulse.table.name.empty()) load_pulse_table(pulse.table, scenario);
  check_waveform_keys(pulse);
  if (pulse.voltage.has_value() != pulse.resistance.has_value())
    throw KeyError(pulse.voltage ? "pulse.resistance_ohm" : "pulse.voltage_v",
                   "is missing; a voltage drive needs both voltage_v and resistance_ohm");
  if (pulse.voltage && !setup.probe.channels.empty())
    throw KeyError("pulse.voltage_v",
                   "cannot drive the time slots of [[probe.channel]]; give their currents");
}

std::optional<Pulse> make_pulse(const PulseSpec& spec) {
  if (!spec.is_given()) return std::nullopt;
  Pulse pulse{spec.times.values, corners_of(spec), spec.period.value_or(0)};
  if (spec.voltage && spec.resistance) pulse.source = {*spec.voltage, *spec.resistance};
  return pulse;
}

}  // namespace foucault
