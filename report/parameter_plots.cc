#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "foucault/report/parameter_study.h"

namespace foucault::report {
namespace {

using StudyPoint = ParameterStudy::Point;

/// The palette's colours.
constexpr std::size_t most_curves = 12;
constexpr std::size_t most_settings_listed = 10;

bool is_same_value(double a, double b) { return a == b || std::isnan(a) || std::isnan(b); }

/// Some of the best channel's points, in groups that differ in the `varied` sweeps or in their flaw.
struct Slice {
  std::vector<bool> varied;
  std::vector<bool> held;  ///< At the best setting's values.
  bool names_flaws = false;
  std::map<std::pair<std::string, std::vector<double>>, std::vector<const StudyPoint*>> groups;

  [[nodiscard]] std::string name_of(const ParameterStudy& study, const StudyPoint& point) const {
    const std::string values = study.values_text(point, varied);
    return !names_flaws ? values : values.empty() ? point.flaw : fmt::format("{}, {}", point.flaw, values);
  }
};

/// Groups that run along one sweep. Other sweeps are held, from the last on, until the groups are few enough.
Slice slice_along(const ParameterStudy& study, std::size_t along) {
  const StudyPoint& best = study.ranking.front();
  const std::size_t count = study.sweeps.size();
  Slice slice{std::vector(count, true), std::vector(count, false)};
  for (std::size_t k = 0; k < count; ++k)
    slice.varied[k] = k != along && std::ranges::any_of(study.points, [&](const StudyPoint& point) {
                        return point.values[k] != best.values[k];
                      });
  for (std::size_t next = count;; --next) {
    slice.groups.clear();
    for (const StudyPoint& point : study.points) {
      bool is_in = point.channel == best.channel && !std::isnan(point.values[along]);
      std::vector<double> own;
      for (std::size_t k = 0; k < count; ++k) {
        if (slice.held[k]) is_in &= is_same_value(point.values[k], best.values[k]);
        if (k != along) own.push_back(std::fmax(point.values[k], -infinity));
      }
      if (is_in) slice.groups[{point.flaw, own}].push_back(&point);
    }
    if (slice.groups.size() <= most_curves || next == 0) break;
    slice.held[next - 1] = slice.varied[next - 1];
    slice.varied[next - 1] = false;
  }
  while (slice.groups.size() > most_curves) slice.groups.erase(std::prev(slice.groups.end()));
  slice.names_flaws =
      !slice.groups.empty() && slice.groups.begin()->first.first != slice.groups.rbegin()->first.first;
  return slice;
}

void fit_scale(Axis& axis, const std::vector<Series>& all, std::vector<double> Series::*values,
               double ratio) {
  double low = infinity, high = 0;
  for (const Series& series : all)
    for (const double value : series.*values) low = std::min(low, value), high = std::max(high, value);
  axis.logarithmic = low > 0 && high > ratio * low;
}

void add_sweep_plots(Page& page, const ParameterStudy& study, std::size_t along, const ChannelInfo& channel) {
  Slice slice = slice_along(study, along);
  if (std::ranges::all_of(slice.groups, [](const auto& group) { return group.second.size() < 2; })) return;
  const std::string held = study.values_text(study.ranking.front(), slice.held);
  const std::string& name = study.sweeps[along].name;
  const auto plot_of = [&](const std::string& what, std::string axis) {
    return Plot{fmt::format("{} against {}", what, along + 1 == study.sweeps.size() ? "frequency" : name),
                held.empty() ? "" : fmt::format("At {}.", held),
                {name},
                {std::move(axis)}};
  };
  Plot amplitude = plot_of("Amplitude", fmt::format("peak to peak ({})", channel.unit()));
  Plot phase = plot_of("Phase", "clockwise from lift-off (°)"),
       ratio = plot_of("Signal over noise", "at right angles to lift-off");
  for (auto& [key, points] : slice.groups) {
    std::ranges::sort(points, {}, [&](const StudyPoint* point) { return point->values[along]; });
    for (Plot* plot : {&amplitude, &phase, &ratio})
      plot->series.push_back(
          {.name = slice.name_of(study, *points[0]), .style = Series::Style::line_and_points});
    double last_phase = phase.series.size() > 1 ? phase.series.front().y.front() : 90;
    for (const StudyPoint* point : points) {
      for (Plot* plot : {&amplitude, &phase, &ratio}) plot->series.back().x.push_back(point->values[along]);
      amplitude.series.back().y.push_back(point->amplitude);
      phase.series.back().y.push_back(last_phase += std::remainder(point->phase_deg - last_phase, 360));
      ratio.series.back().y.push_back(point->signal_to_noise());
    }
  }
  for (Plot* plot : {&amplitude, &phase, &ratio}) {
    fit_scale(plot->x, plot->series, &Series::x, 9);
    if (plot != &phase) fit_scale(plot->y, plot->series, &Series::y, 20);
    page.figure(*plot, plot == &ratio ? Page::Width::full : Page::Width::half);
  }
}

std::vector<bool> settings_of(const ParameterStudy& study, bool are_settings) {
  std::vector<bool> chosen(study.sweeps.size());
  for (std::size_t k = 0; k < chosen.size(); ++k) chosen[k] = study.sweeps[k].is_setting == are_settings;
  return chosen;
}

Table ranking_table(const ParameterStudy& study, const Signals& signals) {
  Table table{"The best settings",
              {"Setting", "Channel", "Faintest flaw", "Across lift-off", "Noise", "Signal over noise"}};
  for (std::size_t i = 0; i < std::min(study.ranking.size(), most_settings_listed); ++i) {
    const StudyPoint& point = study.ranking[i];
    const ChannelInfo& channel = signals.channels[point.channel];
    const std::string specimen = study.values_text(point, settings_of(study, false));
    table.rows.push_back({study.values_text(point, settings_of(study, true)), channel.name,
                          specimen.empty() ? point.flaw : point.flaw + ", " + specimen,
                          rounded(point.across) + ' ' + channel.unit(),
                          rounded(point.noise) + ' ' + channel.unit(), rounded(point.signal_to_noise())});
  }
  table.caption = fmt::format(
      "Each setting is judged by the flaw that it shows least. The noise is {}, with the wobble that a phase "
      "error of 1° lets "
      "through. A channel that hardly sees lift-off counts its whole amplitude.",
      study.is_noise_stated ? "that of [study.effects]" : "assumed, as [study.effects] states none");
  return table;
}

}  // namespace

void add_parameter_study(Page& page, const ParameterStudy& study, const Signals& signals) {
  const StudyPoint& best = study.ranking.front();
  const ChannelInfo& channel = signals.channels[best.channel];
  page.key_figures({{"Best setting", study.values_text(best, settings_of(study, true)), channel.name},
                    {"Signal over noise", rounded(best.signal_to_noise()),
                     "of the faintest flaw, at right angles to lift-off"}});
  for (std::size_t k = 0; k < study.sweeps.size(); ++k) {
    std::set<double> values;
    for (const StudyPoint& point : study.ranking)
      if (study.sweeps[k].is_setting && !std::isnan(point.values[k])) values.insert(point.values[k]);
    if (values.size() > 2 && (best.values[k] == *values.begin() || best.values[k] == *values.rbegin()))
      page.paragraph(fmt::format("The best {} is at an end of its sweep, so a better one may lie beyond.",
                                 k + 1 == study.sweeps.size() ? "frequency" : study.sweeps[k].name));
  }
  page.table(ranking_table(study, signals));
  for (std::size_t k = 0; k < study.sweeps.size(); ++k) add_sweep_plots(page, study, k, channel);
}

Signals named_cases(const ParameterStudy& study, const Signals& signals) {
  const Slice slice = slice_along(study, study.sweeps.size() - 1);
  std::vector<std::size_t> chosen;
  chosen.reserve(slice.groups.size());
  for (const auto& group : slice.groups) chosen.push_back(group.second.front()->case_index);
  Signals named = select_cases(signals, chosen);
  auto info = named.cases.begin();
  for (const auto& group : slice.groups) {
    if (const std::string name = slice.name_of(study, *group.second.front()); !name.empty())
      info->name = name;
    ++info;
  }
  return named;
}

}  // namespace foucault::report
