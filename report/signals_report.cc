#include "foucault/report/signals_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "foucault/inspection/scenario.h"
#include "foucault/report/array_scans.h"
#include "foucault/report/parameter_study.h"
#include "foucault/report/pulse_table.h"
#include "foucault/report/setup_drawing.h"
#include "foucault/report/signal_plots.h"
#include "foucault/report/thinning.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/pulse_features.h"
#include "foucault/support/median.h"

namespace foucault::report {
namespace {

constexpr std::size_t most_cases_drawn = 30;
constexpr std::size_t most_channels_drawn = 4;
constexpr std::size_t most_frequencies_drawn = 3;
constexpr std::size_t most_c_scans = 8;

/// `along` replaces the title of the curves' horizontal axis.
void add_traces(Page& page, const TraceSet& set, const std::optional<std::string>& along = {}) {
  const auto add_curves = [&](Component component) {
    Plot curves = deviation_curves(set, component);
    if (along) curves.x.title = *along;
    page.figure(curves);
  };
  if (const auto part = only_component(set.channel)) {
    add_curves(*part);
    if (const std::optional<Plot> decay = decay_curves(set)) page.figure(*decay);
    return;
  }
  for (const Component component : {Component::real, Component::imaginary, Component::magnitude})
    add_curves(component);
  page.figure(impedance_plane(set));
}

/// One turn of a rotating probe, or any line straight across: a raster with a single x.
bool runs_along_z(const Signals& signals) {
  return signals.z_mm.size() > 1 && std::ranges::min(signals.x_mm) == std::ranges::max(signals.x_mm);
}

/// Such a raster as a line scan, with its z in place of x.
Signals as_line_scan(Signals signals) {
  signals.x_mm = std::exchange(signals.z_mm, {});
  return signals;
}

/// Receivers come first: a probe that has them is read by them, not by its driver's impedance.
std::vector<std::size_t> channels_to_draw(const Signals& signals) {
  std::vector<std::size_t> channels = spread_evenly(signals.channels.size(), most_channels_drawn);
  std::stable_partition(channels.begin(), channels.end(),
                        [&](std::size_t i) { return !is_impedance(signals.channels[i]); });
  return channels;
}

std::size_t strongest_position(const Signals& signals, std::size_t case_index, std::size_t channel) {
  std::size_t strongest = 0;
  double peak = 0;
  for (std::size_t frequency = 0; frequency < signals.samples().size(); ++frequency)
    for (std::size_t position = 0; position < signals.x_mm.size(); ++position) {
      const double size = std::abs(signals.delta[signals.index(case_index, frequency, position, channel)]);
      if (!(size > peak)) continue;
      peak = size;
      strongest = position;
    }
  return strongest;
}

void add_c_scans(Page& page, const Signals& signals, const std::vector<std::size_t>& frequencies,
                 const std::vector<std::size_t>& channels) {
  const std::size_t per_case = frequencies.size() * channels.size();
  for (const std::size_t i : representative_cases(signals, std::max<std::size_t>(1, most_c_scans / per_case)))
    for (const std::size_t channel : channels)
      for (const std::size_t frequency : frequencies) {
        const auto part = only_component(signals.channels[channel]);
        page.figure(c_scan(signals, i, frequency, channel, part.value_or(Component::magnitude)));
        if (!part && signals.cases.size() * per_case == 1)
          page.figure(c_scan(signals, i, frequency, channel, Component::imaginary));
      }
  page.paragraph("The curves below follow the line through each case's peak.");
}

void add_array_scans(Page& page, const Signals& signals, const std::vector<std::size_t>& frequencies) {
  const std::vector<ChannelArray> arrays = arrays_in(signals);
  if (arrays.empty()) return;
  const std::size_t per_case = frequencies.size() * arrays.size();
  for (const std::size_t i : representative_cases(signals, std::max<std::size_t>(1, most_c_scans / per_case)))
    for (const std::size_t array : spread_evenly(arrays.size(), most_c_scans))
      for (const std::size_t frequency : frequencies)
        page.figure(c_scan(signals, arrays[array], i, frequency));
}

template <class Text>
std::string range_text(const std::vector<double>& values, const Text& text) {
  if (values.empty()) return "";
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  return *low == *high ? text(*low) : fmt::format("{} to {}", text(*low), text(*high));
}

Table class_table(const Signals& signals) {
  std::map<std::string, std::size_t> counts;
  for (const CaseInfo& info : signals.cases)
    if (!info.label.empty()) ++counts[info.label];
  Table table{"Classes", {"Label", "Cases"}};
  for (const auto& [label, count] : counts) table.rows.push_back({label, std::to_string(count)});
  return table;
}

Table number_table(const Signals& signals) {
  std::map<std::string, std::vector<double>> numbers;
  for (const CaseInfo& info : signals.cases)
    for (const auto& [key, value] : info.numbers)
      if (std::isfinite(value)) numbers[key].push_back(value);
  Table table{"The cases' numbers", {"Key", "Cases", "Lowest", "Median", "Highest"}};
  for (auto& [key, values] : numbers) {
    std::sort(values.begin(), values.end());
    table.rows.push_back({key, std::to_string(values.size()), rounded(values.front(), 4),
                          rounded(median(values), 4), rounded(values.back(), 4)});
  }
  return table;
}

}  // namespace

Page signals_page(const Signals& signals) {
  Page page(std::filesystem::path(signals.source).filename().string(), "Eddy-current signals");
  add_signal_summary(page, signals);
  if (!signals.scenario.empty()) {
    const Scenario scenario = parse_scenario(signals.scenario, signals.source);
    page.section("Set-up");
    add_setup(page, scenario, scenario.draw(0));
  }
  add_signal_sections(page, signals);
  add_signal_details(page, signals);
  return page;
}

void add_signal_sections(Page& page, const Signals& signals) {
  const std::optional<ParameterStudy> study = parameter_study(signals);
  if (study) {
    page.section("Parameter study");
    add_parameter_study(page, *study, signals);
  }
  page.section("Signals");
  if (study && study->sweeps.size() > 1)
    add_signal_figures(page, named_cases(*study, signals));
  else
    add_signal_figures(page, signals);
}

void add_signal_figures(Page& page, const Signals& signals) {
  if (signals.cases.empty() || signals.values_per_case() == 0) return;
  const auto cases = representative_cases(signals, most_cases_drawn);
  const auto channels = channels_to_draw(signals);
  const auto frequencies = spread_evenly(signals.samples().size(), most_frequencies_drawn);
  const bool is_scan = signals.x_mm.size() > 1;
  const bool is_sweep = !is_scan || signals.samples().size() > most_frequencies_drawn;
  if (cases.size() < signals.cases.size() || channels.size() < signals.channels.size())
    page.paragraph(fmt::format("The figures show {} of {} cases and {} of {} channels.", cases.size(),
                               signals.cases.size(), channels.size(), signals.channels.size()));
  const std::optional<Signals> line =
      runs_along_z(signals) ? std::optional(as_line_scan(signals)) : std::nullopt;
  if (is_scan && !signals.z_mm.empty() && !line) add_c_scans(page, signals, frequencies, channels);
  add_array_scans(page, signals, frequencies);
  for (const std::size_t channel : channels) {
    if (is_scan)
      for (const std::size_t frequency : frequencies) {
        if (line) {
          add_traces(page, scan_traces(*line, cases, frequency, channel), "probe position z (mm)");
          continue;
        }
        for (const Plot& plot : phase_and_log_amplitude(signals, cases, frequency, channel))
          page.figure(plot);
        add_traces(page, scan_traces(signals, cases, frequency, channel));
      }
    if (is_sweep)
      add_traces(page, sweep_traces(signals, cases, strongest_position(signals, cases[0], channel), channel));
  }
  if (are_pulses(signals)) page.table(pulse_table(signals, cases));
}

void add_signal_summary(Page& page, const Signals& signals) {
  const auto in_mm = [](double value) { return rounded(value, 4) + " mm"; };
  const std::string origin = is_simulated(signals)  ? "simulated"
                             : is_measured(signals) ? "measured"
                                                    : "origin not recorded";
  const std::vector<std::string> names = names_of(signals.channels);
  const auto named = names.begin() + std::min(signals.channels.size(), most_channels_drawn);
  page.key_figures(
      {{"Cases", std::to_string(signals.cases.size()), origin},
       {signals.is_over_time() ? "Times" : "Frequencies", std::to_string(signals.samples().size()),
        signals.is_over_time() ? range_text(signals.times_s, [](double time) { return prefixed(time, "s"); })
                               : range_text(signals.frequencies_hz, frequency_text)},
       {signals.z_mm.empty() ? "Positions" : "Raster positions", std::to_string(signals.x_mm.size()),
        "x = " + range_text(signals.x_mm, in_mm)},
       {"Channels", std::to_string(signals.channels.size()),
        fmt::format("{}{}", fmt::join(names.begin(), named, ", "), named == names.end() ? "" : ", …")}});
}

void add_signal_details(Page& page, const Signals& signals) {
  for (const Table& table : {class_table(signals), number_table(signals)})
    if (!table.rows.empty()) page.table(table);
  page.list(signals.history);
  if (!signals.scenario.empty()) page.listing("Scenario", signals.scenario);
}

}  // namespace foucault::report
