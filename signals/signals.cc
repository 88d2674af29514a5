#include "foucault/signals/signals.h"

#include <algorithm>

#include "foucault/support/error.h"

namespace foucault {

std::string Signals::sample_name(std::size_t sample) const {
  return fmt::format("{:.9g} {}", samples()[sample], is_over_time() ? "s" : "Hz");
}

SeriesInfo Signals::series_info(std::size_t case_index, std::size_t sample, std::size_t channel) const {
  const auto& series = cases[case_index].series;
  const auto found = series.empty() ? series.end() : series.find(series_key(sample, channel));
  return found == series.end() ? SeriesInfo() : found->second;
}

Signals select_cases(const Signals& signals, const std::vector<std::size_t>& chosen) {
  Signals part{.frequencies_hz = signals.frequencies_hz,
               .times_s = signals.times_s,
               .x_mm = signals.x_mm,
               .z_mm = signals.z_mm,
               .channels = signals.channels,
               .scenario = signals.scenario,
               .probe = signals.probe,
               .history = signals.history,
               .source = signals.source};
  const std::size_t count = signals.values_per_case();
  for (const std::size_t i : chosen) {
    part.cases.push_back(signals.cases.at(i));
    part.base.insert(part.base.end(), signals.base.begin() + i * count,
                     signals.base.begin() + (i + 1) * count);
    part.delta.insert(part.delta.end(), signals.delta.begin() + i * count,
                      signals.delta.begin() + (i + 1) * count);
  }
  return part;
}

void add_steps(std::vector<std::string>& history, const std::vector<std::string>& steps) {
  constexpr std::size_t most_steps = 50;
  const bool is_first = history.empty();
  for (const std::string& step : steps)
    if (is_first || (history.size() < most_steps && std::ranges::count(history, step) == 0))
      history.push_back(step);
}

void require_frequencies(const Signals& signals, std::string_view user) {
  if (signals.is_over_time())
    throw InputError("{}: it holds traces over time, and {} needs readings at frequencies", signals.source,
                     user);
}

bool is_simulated(const Signals& signals) {
  return !signals.cases.empty() && std::ranges::all_of(signals.cases, &CaseInfo::is_simulated);
}

bool is_measured(const Signals& signals) {
  return !signals.cases.empty() && std::ranges::all_of(signals.cases, &CaseInfo::is_measured);
}

bool has_measurements(const Signals& signals) {
  return std::ranges::any_of(signals.cases, [](const CaseInfo& info) {
    return info.origin == Origin::measured || info.origin == Origin::virtual_bench;
  });
}

std::string_view origin_word(const Signals& signals) {
  return is_simulated(signals) ? "simulated" : is_measured(signals) ? "measured" : "unknown";
}

bool has_reference(const Signals& signals, Reference reference) {
  return std::ranges::count(signals.cases, reference, &CaseInfo::reference) > 0;
}

}  // namespace foucault
