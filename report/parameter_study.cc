#include "foucault/report/parameter_study.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "foucault/report/signal_plots.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/lift_off_slope.h"
#include "foucault/signals/processing/peak_to_peak.h"
#include "foucault/signals/processing/scans.h"

namespace foucault::report {
namespace {

using Sweep = ParameterStudy::Sweep;

constexpr std::size_t most_study_points = 100'000;
constexpr std::size_t most_values_of_a_sweep = 30;
/// Where none is stated: a good instrument's noise, as a share of the coil's reading, and a steady hand's
/// wobble.
constexpr double usual_noise_share = 1e-5;
constexpr double usual_wobble_mm = 0.01;
/// Lift-off is never laid quite flat, so some wobble shows at right angles to it.
constexpr double rotation_error = 1 * degree;

double number_or_none(const CaseInfo& info, const std::string& key) {
  return info.numbers.contains(key) ? info.numbers.at(key) : not_a_number;
}

std::vector<Sweep> sweeps_of(const Scenario& scenario) {
  std::vector<Sweep> sweeps;
  for (const CaseFamily& family : scenario.families())
    for (const Range& range : family.ranges)
      if (std::ranges::count(sweeps, range.key, &Sweep::key) == 0)
        sweeps.push_back(
            {range.key, "", range.meaning.is_of_probe_part() || range.meaning.owner == Owner::probe});
  return sweeps;
}

/// For a table, which records no scenario: the keys with few values that do not follow from the ones before.
std::optional<std::vector<Sweep>> sweeps_of(const std::vector<CaseInfo>& cases) {
  std::set<std::pair<bool, std::string>> keys;
  for (const CaseInfo& info : cases)
    for (const auto& [key, value] : info.numbers)
      if (key.find('.') != std::string::npos) keys.emplace(!key.starts_with("parameters."), key);
  const auto combinations = [&](const std::vector<std::string>& of_keys) {
    std::set<std::vector<double>> seen;
    for (const CaseInfo& info : cases) {
      std::vector<double> values;
      for (const std::string& key : of_keys)
        values.push_back(std::fmax(number_or_none(info, key), -infinity));
      if (values.back() > -infinity) seen.insert(values);
    }
    return seen.size();
  };
  std::vector<Sweep> sweeps;
  for (const auto& entry : keys) {
    const std::string& key = entry.second;
    const std::size_t count = combinations({key});
    if (count < 2) continue;
    if (count > most_values_of_a_sweep) return std::nullopt;
    const auto leader = std::ranges::find_if(sweeps, [&](const Sweep& sweep) {
      return combinations({key, sweep.key}) == combinations({sweep.key});
    });
    if (leader == sweeps.end()) {
      sweeps.push_back({key, "", key.starts_with("probe.")});
    } else if (leader->key.starts_with("parameters.")) {
      leader->is_setting |= key.starts_with("probe.");
    } else {
      return std::nullopt;  // both were drawn
    }
  }
  return sweeps;
}

void name_sweeps(std::vector<Sweep>& sweeps) {
  const auto last_word = [](const Sweep& sweep) { return sweep.key.substr(sweep.key.rfind('.') + 1); };
  for (Sweep& sweep : sweeps)
    sweep.name = std::ranges::count(sweeps, last_word(sweep), last_word) == 1 ? last_word(sweep) : sweep.key;
}

/// The name of each case's [[case]] table with its choice of shape and side, as far as the signals tell.
std::vector<std::string> flaw_names(const Signals& signals, const std::optional<Scenario>& scenario) {
  std::vector<std::string> names;
  const bool is_whole = scenario && scenario->case_count() == signals.cases.size();
  for (std::size_t i = 0; i < signals.cases.size(); ++i) {
    const std::string& name = signals.cases[i].name;
    if (!is_whole) {
      const std::size_t stem = name.find_last_not_of("0123456789");
      names.push_back(stem != std::string::npos && name[stem] == '-' ? name.substr(0, stem) : name);
      continue;
    }
    const std::vector<std::string> choices = scenario->draw(i).choices;
    names.push_back((std::ranges::upper_bound(scenario->families(), i, {}, &CaseFamily::first) - 1)->name);
    if (!choices.empty()) names.back() += fmt::format(" ({})", fmt::join(choices, ", "));
  }
  return names;
}

double stated_noise(const ChannelInfo& channel, const Disturbance& noise) {
  if (channel.is_field()) return noise.tesla;
  return is_impedance(channel)                                ? noise.ohm
         : channel.quantity == ChannelInfo::Quantity::voltage ? noise.volt
                                                              : 0;
}

/// Of a balanced channel it is that of the coils which it is made from, or else of the strongest like it.
double usual_reading(const Signals& signals, std::size_t case_index, std::size_t frequency,
                     std::size_t channel) {
  double largest = 0;
  for (std::size_t other = 0; other < signals.channels.size(); ++other)
    if (signals.channels[other].base_unit() == signals.channels[channel].base_unit())
      largest = std::fmax(largest, std::abs(signals.base[signals.index(case_index, frequency, 0, other)]));
  return largest;
}

void read_point(ParameterStudy::Point& point, const Signals& signals, std::size_t frequency,
                const MeasurementEffects& effects) {
  std::vector<Complex> scan = scan_values(signals, point.case_index, frequency, point.channel);
  std::erase_if(scan, [](Complex value) { return !is_known(value); });
  scan.emplace_back(0);
  const auto [first, second] = farthest_pair(scan);
  const Complex chord = scan[second] - scan[first];
  const std::optional<Complex> slope =
      telling_lift_off_slope(signals, point.case_index, frequency, point.channel);
  // A signal with one tip points away from the null, and one with two from the first to the second.
  const bool ends_at_null = std::abs(scan[second]) < 0.2 * std::abs(chord);
  point.amplitude = point.across = std::abs(chord);
  point.phase_deg = -std::arg((ends_at_null ? -chord : chord) / slope.value_or(-1)) / degree;
  if (slope) {
    const auto across = [&](Complex value) { return (value / *slope).imag() * std::abs(*slope); };
    const auto [low, high] = std::ranges::minmax(scan, {}, across);
    point.across = across(high) - across(low);
  }
  double white = stated_noise(signals.channels[point.channel], effects.noise);
  if (white == 0)
    white = usual_noise_share * usual_reading(signals, point.case_index, frequency, point.channel);
  const double wobble =
      (effects.wobble_mm > 0 ? effects.wobble_mm : usual_wobble_mm) * std::abs(slope.value_or(0));
  point.noise = std::hypot(white, rotation_error * wobble);
}

/// A balanced channel alone says nothing of its noise, so it is given one that is the same at all settings.
void fill_in_noise(std::vector<ParameterStudy::Point>& points) {
  for (std::size_t channel = 0;
       channel <= std::ranges::max(points, {}, &ParameterStudy::Point::channel).channel; ++channel) {
    double amplitude = 0, noise = 0;
    for (const auto& point : points)
      if (point.channel == channel)
        amplitude = std::max(amplitude, point.amplitude), noise = std::max(noise, point.noise);
    for (auto& point : points)
      if (point.channel == channel && noise < 1e-9 * amplitude) point.noise = 1e-3 * amplitude;
  }
}

void rank_settings(ParameterStudy& study) {
  std::map<std::vector<double>, const ParameterStudy::Point*> worst;
  for (const ParameterStudy::Point& point : study.points) {
    std::vector<double> setting{static_cast<double>(point.channel)};
    for (std::size_t k = 0; k < study.sweeps.size(); ++k)
      if (study.sweeps[k].is_setting) setting.push_back(std::fmax(point.values[k], -infinity));
    auto& least = worst[setting];
    if (least == nullptr || point.signal_to_noise() < least->signal_to_noise()) least = &point;
  }
  for (const auto& entry : worst) study.ranking.push_back(*entry.second);
  std::ranges::stable_sort(study.ranking, std::greater(), &ParameterStudy::Point::signal_to_noise);
}

}  // namespace

std::string ParameterStudy::values_text(const Point& point, const std::vector<bool>& chosen) const {
  std::vector<std::string> parts;
  for (std::size_t k = 0; k < sweeps.size(); ++k)
    if (chosen[k] && !std::isnan(point.values[k]))
      parts.push_back(k + 1 == sweeps.size()
                          ? frequency_text(point.values[k])
                          : fmt::format("{} = {}", sweeps[k].name, rounded(point.values[k], 4)));
  return fmt::to_string(fmt::join(parts, ", "));
}

bool is_parameter_study(const Scenario& scenario) {
  bool has_grid = false;
  for (const CaseFamily& family : scenario.families())
    for (const Range& range : family.ranges) {
      if (range.grid.empty()) return false;
      has_grid |= !range.meaning.is_defect_place();
    }
  return has_grid;
}

std::optional<ParameterStudy> parameter_study(const Signals& signals) {
  const std::size_t frequencies = signals.frequencies_hz.size();
  if (!is_simulated(signals) || frequencies == 0 ||
      signals.cases.size() * frequencies * signals.channels.size() > most_study_points)
    return std::nullopt;
  std::optional<Scenario> scenario;
  if (!signals.scenario.empty()) scenario = parse_scenario(signals.scenario, signals.source);
  const std::optional<std::vector<Sweep>> sweeps = scenario ? sweeps_of(*scenario) : sweeps_of(signals.cases);
  if (!sweeps || (sweeps->empty() ? frequencies < 3 : scenario && !is_parameter_study(*scenario)))
    return std::nullopt;

  const MeasurementEffects effects = scenario ? scenario->study().training.effects : MeasurementEffects();
  ParameterStudy study{*sweeps};
  study.sweeps.push_back({"frequency (Hz)", "", true});
  name_sweeps(study.sweeps);
  const std::vector<std::string> flaws = flaw_names(signals, scenario);
  for (std::size_t i = 0; i < signals.cases.size(); ++i)
    for (std::size_t series = 0; series < frequencies * signals.channels.size(); ++series) {
      ParameterStudy::Point point{i, series % signals.channels.size(), flaws[i]};
      for (const Sweep& sweep : *sweeps) point.values.push_back(number_or_none(signals.cases[i], sweep.key));
      point.values.push_back(signals.frequencies_hz[series / signals.channels.size()]);
      read_point(point, signals, series / signals.channels.size(), effects);
      if (point.amplitude > 0) study.points.push_back(std::move(point));
    }
  if (study.points.empty()) return std::nullopt;
  fill_in_noise(study.points);
  rank_settings(study);
  study.is_noise_stated = stated_noise(signals.channels[study.ranking[0].channel], effects.noise) > 0;
  return study;
}

}  // namespace foucault::report
