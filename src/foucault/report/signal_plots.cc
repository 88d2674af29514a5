#include "foucault/report/signal_plots.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "foucault/report/page.h"
#include "foucault/report/thinning.h"
#include "foucault/signals/match.h"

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

/// How a set's readings are named and scaled. One prefix serves all its components.
class Notation {
 public:
  explicit Notation(const TraceSet& set) : change_(set.is_change ? "Δ" : "") {
    symbol_ = set.channel.substr(set.channel.rfind('.') + 1);
    if (symbol_.empty()) symbol_.push_back('Z');
    double peak = 0;
    for (const Trace& trace : set.traces)
      for (const Complex value : trace.values) peak = std::fmax(peak, std::abs(value));
    const bool is_field = symbol_ == "Bx" || symbol_ == "By" || symbol_ == "Bz";
    if (!is_field && symbol_ != "Z" && symbol_ != "V") return;
    const Prefix prefix = prefix_for(peak);
    factor_ = prefix.factor;
    unit_ = fmt::format(" ({}{}{})", prefix.symbol,
                        is_field         ? "T"
                        : symbol_ == "Z" ? "Ω"
                                         : "V",
                        set.per_metre && !is_field ? "/m" : "");
  }

  [[nodiscard]] std::string title(Component component) const {
    if (component == Component::magnitude) return fmt::format("|{}{}|{}", change_, symbol_, unit_);
    const bool is_real = component == Component::real;
    if (symbol_ == "Z") return fmt::format("{}{}{}", change_, is_real ? "R" : "X", unit_);
    return fmt::format("{} {}{}{}", is_real ? "Re" : "Im", change_, symbol_, unit_);
  }

  [[nodiscard]] std::vector<double> values(const Trace& trace, Component component) const {
    std::vector<double> parts;
    parts.reserve(trace.values.size());
    for (const Complex value : trace.values) parts.push_back(part_of(value, component) / factor_);
    return parts;
  }

 private:
  std::string change_;
  std::string symbol_;
  std::string unit_;
  double factor_ = 1;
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
          .per_metre = signals.scenario.find("geometry = \"planar\"") != std::string::npos ||
                       signals.scenario.find("geometry = 'planar'") != std::string::npos};
}

const std::vector<Complex>& readings_of(const Signals& signals, const TraceSet& set) {
  return set.is_change ? signals.delta : signals.base;
}

std::string trace_name(const CaseInfo& info, std::size_t case_count) {
  return case_count <= most_named_cases ? info.name : info.label;
}

std::vector<std::size_t> in_rising_order(const std::vector<double>& values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return values[a] < values[b]; });
  return order;
}

/// Skips what was not read, so that cases scanned on different grids still give whole curves.
void extend(Trace& trace, double along, Complex value) {
  if (std::isnan(std::abs(value))) return;
  trace.along.push_back(along);
  trace.values.push_back(value);
}

}  // namespace

TraceSet scan_traces(const Signals& signals, std::span<const std::size_t> cases, std::size_t frequency,
                     std::size_t channel) {
  TraceSet set = empty_set(signals, cases, channel);
  set.title = fmt::format("{} at {}", set.channel, frequency_text(signals.frequencies_hz[frequency]));
  const auto positions = in_rising_order(signals.x_mm);
  for (const std::size_t i : cases) {
    const auto reading = [&](std::size_t position) {
      return readings_of(signals, set)[signals.index(i, frequency, position, channel)];
    };
    std::size_t peak = 0;
    for (const std::size_t position : positions)
      if (std::abs(reading(position)) > std::fmax(std::abs(reading(peak)), 0)) peak = position;
    Trace& trace = set.traces.emplace_back(Trace{trace_name(signals.cases[i], cases.size())});
    for (const std::size_t position : positions)
      if (signals.z_mm.empty() || signals.z_mm[position] == signals.z_mm[peak])
        extend(trace, signals.x_mm[position], reading(position));
  }
  return set;
}

TraceSet sweep_traces(const Signals& signals, std::span<const std::size_t> cases, std::size_t position,
                      std::size_t channel) {
  TraceSet set = empty_set(signals, cases, channel);
  set.is_sweep = true;
  set.title = set.channel;
  if (signals.x_mm.size() > 1) set.title += fmt::format(" at x = {} mm", rounded(signals.x_mm[position], 6));
  const auto frequencies = in_rising_order(signals.frequencies_hz);
  for (const std::size_t i : cases) {
    Trace& trace = set.traces.emplace_back(Trace{trace_name(signals.cases[i], cases.size())});
    for (const std::size_t frequency : frequencies)
      extend(trace, signals.frequencies_hz[frequency],
             readings_of(signals, set)[signals.index(i, frequency, position, channel)]);
  }
  return set;
}

Plot deviation_curves(const TraceSet& set, Component component) {
  const Notation notation(set);
  static constexpr std::array parts{"real part", "imaginary part", "magnitude"};
  static constexpr std::array impedance_parts{"resistance", "reactance", "magnitude"};
  const auto& names = is_impedance(set.channel) ? impedance_parts : parts;
  Plot plot{.title = fmt::format("{}: {}", set.title, names.at(static_cast<std::size_t>(component))),
            .x = {set.is_sweep ? "frequency (Hz)" : "probe position x (mm)", set.is_sweep},
            .y = {notation.title(component)}};
  bool all_positive = true;
  for (const Trace& trace : set.traces) {
    plot.series.push_back(
        {trace.name, trace.along, notation.values(trace, component), trace.style, trace.group});
    for (const double value : plot.series.back().y) all_positive &= !(value <= 0);
  }
  // A whole reading over a sweep spans decades.
  plot.y.logarithmic = set.is_sweep && !set.is_change && all_positive;
  return plot;
}

Plot impedance_plane(const TraceSet& set) {
  const Notation notation(set);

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

Image c_scan(const Signals& signals, std::size_t case_index, std::size_t frequency, std::size_t channel,
             Component component) {
  TraceSet set = empty_set(signals, {&case_index, 1}, channel);
  Trace& all = set.traces.emplace_back();
  for (std::size_t position = 0; position < signals.x_mm.size(); ++position)
    all.values.push_back(readings_of(signals, set)[signals.index(case_index, frequency, position, channel)]);
  const Notation notation(set);
  return {.title = fmt::format("C-scan of {}: {} at {}", signals.cases[case_index].name, set.channel,
                               frequency_text(signals.frequencies_hz[frequency])),
          .x = {"x (mm)"},
          .y = {"z (mm)"},
          .value_title = notation.title(component),
          .x_values = signals.x_mm,
          .y_values = signals.z_mm,
          .values = notation.values(all, component)};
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

}  // namespace foucault::report
