#include "foucault/report/signal_plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "foucault/report/thinning.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/scans.h"

namespace foucault::report {
namespace {

constexpr std::size_t most_named_cases = 12;

struct Prefix {
  std::string_view symbol;
  double factor;
};

Prefix prefix_for(double size) {
  static constexpr std::array symbols{"f", "p", "n", "µ", "m", "", "k", "M", "G"};
  if (!(size > 0) || std::isinf(size)) return {"", 1};
  const int thousands = std::clamp(static_cast<int>(std::floor(std::log10(size) / 3 + 1e-9)), -5, 3);
  return {symbols.at(thousands + 5), std::pow(1e3, thousands)};
}

double part_of(Complex value, Component component) {
  if (component == Component::magnitude) return std::abs(value);
  return component == Component::real ? value.real() : value.imag();
}

double peak_of(const std::vector<Complex>& values) {
  double peak = 0;
  for (const Complex value : values) peak = std::fmax(peak, std::abs(value));
  return peak;
}

bool is_pulse(const TraceSet& set) {
  return set.is_over_time && set.channel.parts == ChannelInfo::Parts::real;
}

/// How a set's readings are named and scaled. One prefix serves all its components.
class Notation {
 public:
  /// `per_omega` divides a sweep's impedances or voltages by the angular frequency.
  explicit Notation(const TraceSet& set, bool per_omega = false)
      : change_(set.is_change ? "Δ" : ""), symbol_(set.channel.symbol()), is_pulse_(is_pulse(set)) {
    if (symbol_.empty()) symbol_ = set.channel.name;
    std::string_view unit = set.channel.base_unit();
    if (unit.empty()) return;
    per_omega_ = per_omega && unit != "T";
    double peak = 0;
    for (const Trace& trace : set.traces)
      for (const double size : values(trace, Component::magnitude)) peak = std::fmax(peak, size);
    const Prefix prefix = prefix_for(peak);
    factor_ = prefix.factor;
    if (per_omega_) unit = unit == "V" ? "Wb" : "H";
    unit_ = fmt::format("{} ({}{}{})", per_omega_ ? "/ω" : "", prefix.symbol, unit,
                        set.channel.is_per_metre() ? "/m" : "");
  }

  [[nodiscard]] std::string title(Component component) const {
    if (component == Component::magnitude) return fmt::format("|{}{}|{}", change_, symbol_, unit_);
    if (is_pulse_) return change_ + symbol_ + unit_;
    const bool is_real = component == Component::real;
    if (symbol_ == "Z") return fmt::format("{}{}{}", change_, is_real ? "R" : "X", unit_);
    return fmt::format("{} {}{}{}", is_real ? "Re" : "Im", change_, symbol_, unit_);
  }

  [[nodiscard]] std::vector<double> values(const Trace& trace, Component component) const {
    std::vector<double> parts;
    parts.reserve(trace.values.size());
    for (std::size_t i = 0; i < trace.values.size(); ++i)
      parts.push_back(part_of(trace.values[i], component) / factor_ /
                      (per_omega_ ? angular_frequency(trace.along[i]) : 1));
    return parts;
  }

 private:
  std::string change_;
  std::string symbol_;
  std::string unit_;
  double factor_ = 1;
  bool is_pulse_;
  bool per_omega_ = false;
};

bool has_deviation(const Signals& signals, std::span<const std::size_t> cases) {
  return std::any_of(cases.begin(), cases.end(), [&](std::size_t i) {
    const auto first = signals.delta.begin() + signals.index(i, 0, 0, 0);
    return std::any_of(first, first + signals.values_per_case(),
                       [](Complex value) { return std::abs(value) > 0; });
  });
}

TraceSet empty_set(const Signals& signals, std::span<const std::size_t> cases, std::size_t channel) {
  return {.channel = signals.channels[channel],
          .is_change = signals.base.empty() || has_deviation(signals, cases),
          .is_over_time = signals.is_over_time()};
}

std::string trace_name(const CaseInfo& info, std::size_t case_count) {
  return case_count <= most_named_cases ? info.name : info.label;
}

Axis axis_along(const TraceSet& set) {
  if (set.is_sweep && set.is_over_time) {
    double first = infinity, last = 0;
    for (const Trace& trace : set.traces)
      for (const double time : trace.along)
        std::tie(first, last) = std::pair(std::min(first, time), std::max(last, time));
    return {"time (s)", is_pulse(set) && first > 0 && last > 10 * first};
  }
  return {set.is_sweep ? "frequency (Hz)" : "probe position x (mm)", set.is_sweep};
}

/// In per cent: of the peak along a scan, of each reading along a sweep.
Plot residual_plot(const TraceSet& set) {
  const Trace &model = set.traces.at(0), &data = set.traces.at(1);
  Plot plot{.title = set.title + ": residual",
            .caption = set.is_sweep ? "Data less model. The faintest readings may be mostly noise."
                                    : "Data less model.",
            .x = axis_along(set),
            .y = {set.is_sweep ? "residual (% of the reading)" : "residual (% of the peak)"},
            .series = {{"real part", data.along}, {"imaginary part", data.along}}};
  const double peak = peak_of(data.values);
  for (std::size_t i = 0; i < data.values.size(); ++i) {
    const Complex share = 100.0 * set.channel.read_part(data.values[i] - model.values.at(i)) /
                          (set.is_sweep ? std::abs(data.values[i]) : peak);
    plot.series[0].y.push_back(share.real());
    plot.series[1].y.push_back(share.imag());
  }
  if (const auto part = only_component(set.channel))
    plot.series.erase(plot.series.begin() + (*part == Component::real ? 1 : 0));
  if (is_pulse(set)) plot.series.front().name.clear();
  return plot;
}

}  // namespace

std::optional<Component> only_component(const ChannelInfo& channel) {
  if (channel.parts == ChannelInfo::Parts::both) return std::nullopt;
  return channel.parts == ChannelInfo::Parts::real ? Component::real : Component::imaginary;
}

Trace trace_of(const Signals& signals, const std::vector<Complex>& values, const std::vector<Complex>& guide,
               bool is_sweep) {
  const std::vector<double>& along = is_sweep ? signals.samples() : signals.x_mm;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < guide.size(); ++i)
    if (is_known(guide[i])) places.push_back(i);
  if (!is_sweep && !signals.z_mm.empty() && !places.empty()) {
    const std::size_t peak = std::ranges::max(places, {}, [&](std::size_t i) { return std::norm(guide[i]); });
    std::erase_if(places, [&](std::size_t i) { return signals.z_mm[i] != signals.z_mm[peak]; });
  }
  std::ranges::stable_sort(places, {}, [&](std::size_t i) { return along[i]; });
  Trace trace;
  for (const std::size_t i : places) {
    trace.along.push_back(along[i]);
    trace.values.push_back(values[i]);
  }
  return trace;
}

TraceSet scan_traces(const Signals& signals, std::span<const std::size_t> cases, std::size_t frequency,
                     std::size_t channel) {
  TraceSet set = empty_set(signals, cases, channel);
  set.title = fmt::format("{} at {}", set.channel.name, sample_text(signals, frequency));
  for (const std::size_t i : cases) {
    const auto values = scan_values(signals, i, frequency, channel, set.is_change);
    set.traces.emplace_back(trace_of(signals, values, values, false)).name =
        trace_name(signals.cases[i], cases.size());
  }
  return set;
}

TraceSet sweep_traces(const Signals& signals, std::span<const std::size_t> cases, std::size_t position,
                      std::size_t channel) {
  TraceSet set = empty_set(signals, cases, channel);
  set.is_sweep = true;
  set.title = set.channel.name;
  if (signals.x_mm.size() > 1) set.title += fmt::format(" at x = {} mm", rounded(signals.x_mm[position], 6));
  for (const std::size_t i : cases) {
    const auto values = sweep_values(signals, i, position, channel, set.is_change);
    set.traces.emplace_back(trace_of(signals, values, values, true)).name =
        trace_name(signals.cases[i], cases.size());
  }
  return set;
}

Plot deviation_curves(const TraceSet& set, Component component) {
  const Notation notation(set);
  static constexpr std::array parts{"real part", "imaginary part", "magnitude"};
  static constexpr std::array impedance_parts{"resistance", "reactance", "magnitude"};
  const auto& names = is_impedance(set.channel) ? impedance_parts : parts;
  Plot plot{.title = is_pulse(set)
                         ? set.title
                         : fmt::format("{}: {}", set.title, names.at(static_cast<std::size_t>(component))),
            .x = axis_along(set),
            .y = {notation.title(component)}};
  double lowest = infinity, highest = 0;
  for (const Trace& trace : set.traces) {
    plot.series.push_back(
        {trace.name, trace.along, notation.values(trace, component), trace.style, trace.group});
    for (const double value : plot.series.back().y) {
      lowest = std::fmin(lowest, value);
      highest = std::fmax(highest, value);
    }
  }
  // A whole reading over a sweep may span decades.
  plot.y.logarithmic =
      set.is_sweep && !set.is_over_time && !set.is_change && lowest > 0 && highest > 10 * lowest;
  return plot;
}

std::optional<Plot> decay_curves(const TraceSet& set) {
  if (!set.is_sweep || !is_pulse(set)) return std::nullopt;
  Plot plot = deviation_curves(set, Component::magnitude);
  plot.title += ": decay";
  plot.caption = "A dip is a change of sign.";
  plot.x.logarithmic = plot.y.logarithmic = true;
  double highest = 0, last = infinity;
  for (Series& series : plot.series)
    for (std::size_t i = 0; i < series.y.size(); ++i) {
      if (!(series.x[i] > 0 && series.y[i] > 0)) series.x[i] = series.y[i] = not_a_number;
      highest = std::fmax(highest, series.y[i]);
      if (i + 1 == series.y.size()) last = std::fmin(last, series.y[i]);
    }
  return highest > 10 * last ? std::optional(plot) : std::nullopt;
}

Plot impedance_plane(const TraceSet& set) {
  const Notation notation(set, set.is_sweep && set.is_change && !set.is_over_time);
  Plot plot{
      .title = fmt::format("{}: {} plane", set.title, is_impedance(set.channel) ? "impedance" : "complex"),
      .x = {.title = notation.title(Component::real), .from_zero = set.is_change},
      .y = {.title = notation.title(Component::imaginary), .from_zero = set.is_change},
      .equal_scales = true};
  for (const Trace& trace : set.traces)
    plot.series.push_back({trace.name, notation.values(trace, Component::real),
                           notation.values(trace, Component::imaginary), trace.style, trace.group});
  return plot;
}

std::vector<Plot> phase_and_log_amplitude(const Signals& signals, std::span<const std::size_t> cases,
                                          std::size_t frequency, std::size_t channel) {
  const TraceSet set = scan_traces(signals, cases, frequency, channel);
  if (!set.is_change || signals.base.empty() || is_impedance(set.channel) || only_component(set.channel))
    return {};
  const std::string ratio =
      fmt::format("{0}/{0}₀", set.channel.symbol().empty() ? set.channel.name : set.channel.symbol());
  const std::string caption = "Against the reading that the change is taken from.";
  Plot phase{set.title + ": phase", caption, axis_along(set), {fmt::format("phase of {} (°)", ratio)}};
  Plot amplitude{set.title + ": log amplitude", caption, axis_along(set), {fmt::format("ln |{}|", ratio)}};
  double largest = 0;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Trace& change = set.traces[i];
    const Trace base = trace_of(signals, scan_values(signals, cases[i], frequency, channel, false),
                                scan_values(signals, cases[i], frequency, channel), false);
    Series &angles = phase.series.emplace_back(Series{change.name, change.along}),
           &logarithms = amplitude.series.emplace_back(Series{change.name, change.along});
    for (std::size_t j = 0; j < change.values.size(); ++j) {
      const Complex share = change.values[j] / base.values[j], logarithm = std::log(1.0 + share);
      largest = std::fmax(largest, std::abs(share));
      // A deep loss turns the phase by more than half a turn.
      const double degrees = logarithm.imag() * 180 / pi;
      const double before = j > 0 && std::isfinite(angles.y.back()) ? angles.y.back() : 0;
      angles.y.push_back(before + std::remainder(degrees - before, 360));
      logarithms.y.push_back(logarithm.real());
    }
  }
  // Below, they repeat the other curves. Above, the base is a balanced receiver's, and no measure of
  // anything.
  if (largest < 0.1 || largest > 300) return {};
  return {phase, amplitude};
}

void add_overlay(Page& page, const TraceSet& set) {
  if (const auto part = only_component(set.channel)) {
    page.figure(deviation_curves(set, *part));
    if (const std::optional<Plot> decay = decay_curves(set)) page.figure(*decay);
  } else {
    page.figure(deviation_curves(set, Component::real));
    page.figure(deviation_curves(set, Component::imaginary));
    page.figure(impedance_plane(set));
  }
  page.figure(residual_plot(set));
}

Image c_scan(const Signals& raster, const TraceSet& set, Component component) {
  const Notation notation(set);
  const Trace& all = set.traces.at(0);
  return {.title = fmt::format("C-scan of {}: {}", all.name, set.title),
          .x = {"x (mm)"},
          .y = {"z (mm)"},
          .value_title = notation.title(component),
          .x_values = raster.x_mm,
          .y_values = raster.z_mm,
          .values = notation.values(all, component)};
}

Image c_scan(const Signals& signals, std::size_t case_index, std::size_t frequency, std::size_t channel,
             Component component) {
  TraceSet set = scan_traces(signals, {&case_index, 1}, frequency, channel);
  set.traces[0].values = scan_values(signals, case_index, frequency, channel, set.is_change);
  return c_scan(signals, set, component);
}

std::vector<std::size_t> representative_cases(const Signals& signals, std::size_t count) {
  std::map<std::string, std::vector<std::size_t>> by_label;
  for (std::size_t i = 0; i < signals.cases.size(); ++i) by_label[signals.cases[i].label].push_back(i);
  std::vector<std::vector<std::size_t>> classes;
  classes.reserve(by_label.size());
  for (auto& entry : by_label) classes.push_back(std::move(entry.second));
  // Small classes go first and leave the rest of their share to the large ones.
  std::stable_sort(classes.begin(), classes.end(),
                   [](const auto& a, const auto& b) { return a.size() < b.size(); });
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < classes.size(); ++i)
    for (const std::size_t j :
         spread_evenly(classes[i].size(), (count - chosen.size()) / (classes.size() - i)))
      chosen.push_back(classes[i][j]);
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

std::string frequency_text(double frequency_hz) {
  const Prefix prefix = prefix_for(std::max(frequency_hz, 1.0));
  return fmt::format("{} {}Hz", rounded(frequency_hz / prefix.factor, 4), prefix.symbol);
}

std::string prefixed(double value, std::string_view unit) {
  const Prefix prefix = prefix_for(unit.empty() ? 1 : std::abs(value));
  return fmt::format("{} {}{}", rounded(value / prefix.factor, 4), prefix.symbol, unit);
}

std::string sample_text(const Signals& signals, std::size_t sample) {
  return signals.is_over_time() ? prefixed(signals.times_s[sample], "s")
                                : frequency_text(signals.frequencies_hz[sample]);
}

}  // namespace foucault::report
