#include "foucault/signals/pulse_features.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/error.h"
#include "foucault/support/line_fit.h"
#include "foucault/support/median.h"

namespace foucault {
namespace {

/// White noise passes this once in a million readings.
constexpr double deviations_of_signal = 5;
/// The logarithm of a reading is then good to a tenth.
constexpr double deviations_of_decay = 10;
/// The decay's rate is taken over stretches that start at this share of their end's time.
constexpr double start_of_late_decay = 0.6;

std::vector<std::size_t> indices_below(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// A spline's values at the times, through the readings round them.
std::vector<Complex> spline_at(const PulseTrace& trace, const std::vector<double>& times) {
  constexpr std::ptrdiff_t reach = 8;  // further readings count for less than 1e-4
  const std::vector<double>& all = trace.times_s;
  const auto first =
      std::max<std::ptrdiff_t>(std::ranges::lower_bound(all, times.front()) - all.begin() - reach, 0);
  const auto last =
      std::min(std::ranges::upper_bound(all, times.back()) - all.begin() + reach, std::ssize(all));
  const std::vector<Complex> values(trace.values.begin() + first, trace.values.begin() + last);
  return interpolate(std::span(all).subspan(first, last - first), values, times);
}

/// The spline between two readings, finely.
PulseTrace magnified(const PulseTrace& trace, std::size_t first, std::size_t last) {
  constexpr int steps = 400;
  PulseTrace fine;
  for (int i = 0; i <= steps; ++i)
    fine.times_s.push_back(std::lerp(trace.times_s[first], trace.times_s[last], 1.0 * i / steps));
  for (const Complex value : spline_at(trace, fine.times_s)) fine.values.push_back(value.real());
  return fine;
}

std::size_t largest_from(const PulseTrace& trace, std::size_t first) {
  return std::max_element(trace.values.begin() + first, trace.values.end(),
                          [](double a, double b) { return std::abs(a) < std::abs(b); }) -
         trace.values.begin();
}

/// Between two readings of opposite sign that stand clear of the noise. Those between them do not.
double crossing_between(const PulseTrace& trace, std::size_t first, std::size_t last) {
  LineFit<double> line;
  if (last - first > 2) {
    for (std::size_t i = first; i <= last; ++i) line.add(trace.times_s[i], trace.values[i]);
  } else {
    const PulseTrace fine = magnified(trace, first, last);
    const std::size_t before =
        std::ranges::adjacent_find(fine.values, [](double a, double b) { return a * b <= 0; }) -
        fine.values.begin();
    for (const std::size_t i : {before, before + 1}) line.add(fine.times_s.at(i), fine.values.at(i));
  }
  return std::clamp(line.mean_x() - line.mean() / line.slope(), trace.times_s[first], trace.times_s[last]);
}

/// The nearest readings on both sides of a change of sign, going one way from the peak.
std::optional<std::pair<std::size_t, std::size_t>> sign_change(const PulseTrace& trace, std::size_t peak,
                                                               int step, double clear) {
  std::size_t same = peak;
  for (std::size_t i = peak; i < trace.values.size(); i += step) {
    if (std::abs(trace.values[i]) <= clear) continue;
    if (trace.values[i] * trace.values[peak] < 0) return std::pair(std::min(same, i), std::max(same, i));
    same = i;
  }
  return std::nullopt;
}

/// From a lobe's top down to the noise, or to where the next pulse lifts the trace again.
std::optional<double> decay_rate(const PulseTrace& trace, std::size_t top, double clear) {
  const auto size = [&](std::size_t i) { return trace.values[top] > 0 ? trace.values[i] : -trace.values[i]; };
  std::size_t last = top;
  for (std::size_t i = top; i < trace.values.size() && size(i) > clear && size(i) < 2 * size(last); ++i)
    if (size(i) < size(last)) last = i;
  constexpr std::size_t fewest = 3;
  if (last + 1 < top + fewest || size(last) > size(top) / 2) return std::nullopt;
  // A power law comes before a wall's exponential decay and follows it, and both are flatter over log time.
  const auto age = [&](std::size_t i) { return trace.times_s[i] - trace.times_s[top]; };
  double rate = 0;
  double steepest = 0;
  for (std::size_t end = last; end + 1 >= top + fewest && size(end) <= size(top) / 2;) {
    LineFit<double> line;
    for (std::size_t i = end; i > top && (age(i) >= start_of_late_decay * age(end) || i + 1 >= end); --i)
      line.add(age(i), std::log(size(i)), std::pow(size(i) / size(end), 2));
    if (-line.slope() * age(end) > steepest)
      std::tie(rate, steepest) = std::pair(-line.slope(), -line.slope() * age(end));
    for (const double next = 0.9 * age(end); age(end) > next;) --end;
  }
  return rate;
}

bool has_change(const Signals& signals, std::size_t case_index) { return !is_absolute(signals, case_index); }

double largest_size(const PulseTrace& trace) {
  return trace.values.empty() ? 0 : std::abs(trace.values[largest_from(trace, 0)]);
}

void require_pulses(const Signals& signals) {
  if (!are_pulses(signals))
    throw InputError("{}: it holds phasors, and pulses belong here: real traces over time", signals.source);
}

}  // namespace

double PulseTrace::noise() const {
  if (values.size() < 5) return 0;
  std::vector<std::size_t> inner = indices_below(values.size() - 2);
  std::ranges::sort(inner, {}, [&](std::size_t i) { return std::abs(values[i]) + std::abs(values[i + 2]); });
  inner.resize(std::max<std::size_t>(inner.size() / 4, 3));
  // Each against its neighbours, joined as a line, an exponential or a power law: the best of them overall.
  double least = infinity;
  for (const int law : {0, 1, 2}) {
    std::vector<double> misses;
    for (const std::size_t i : inner) {
      const bool is_decay = law > 0 && values[i] * values[i + 2] > 0 && times_s[i] > 0;
      const auto place = [&](std::size_t k) {
        return is_decay && law == 2 ? std::log(times_s[k]) : times_s[k];
      };
      const double share = (place(i + 1) - place(i)) / (place(i + 2) - place(i));
      misses.push_back(
          std::abs(values[i + 1] - (is_decay ? values[i] * std::pow(values[i + 2] / values[i], share)
                                             : std::lerp(values[i], values[i + 2], share))));
    }
    least = std::min(least, median(misses));
  }
  constexpr double median_miss = 0.83;  // of white noise, in standard deviations
  return least / median_miss;
}

PulseTrace pulse_trace(const Signals& signals, std::size_t case_index, std::size_t position,
                       std::size_t channel, bool is_change) {
  std::vector<std::size_t> order = indices_below(signals.times_s.size());
  if (!std::ranges::is_sorted(signals.times_s))
    std::ranges::sort(order, {}, [&](std::size_t t) { return signals.times_s[t]; });
  PulseTrace trace;
  for (const std::size_t t : order) {
    const std::size_t i = signals.index(case_index, t, position, channel);
    const Complex value = is_change ? signals.delta[i] : whole_reading(signals, i);
    if (!is_known(value)) continue;
    trace.times_s.push_back(signals.times_s[t]);
    trace.values.push_back(value.real());
  }
  return trace;
}

PulseFeatures features_of(const PulseTrace& trace) {
  const double noise = trace.noise();
  const double largest = largest_size(trace);
  if (!(largest > deviations_of_signal * noise)) return {};
  // Below this, even a simulation's digits end.
  const double faintest = 1e-9 * largest;
  const std::size_t peak = largest_from(trace, 0);
  PulseFeatures features{trace.values[peak], trace.times_s[peak]};
  // A spline would overshoot at a jump, as of a voltage at the end of a ramp.
  const auto is_near_peak = [&](std::size_t i) { return trace.values[i] / trace.values[peak] > 0.3; };
  if (peak > 0 && peak + 1 < trace.values.size() && is_near_peak(peak - 1) && is_near_peak(peak + 1)) {
    const PulseTrace fine = magnified(trace, peak - 1, peak + 1);
    features = {fine.values[largest_from(fine, 0)], fine.times_s[largest_from(fine, 0)]};
  }
  const double clear = std::max(deviations_of_signal * noise, faintest);
  const auto after = sign_change(trace, peak, 1, clear);
  if (const auto change = after ? after : sign_change(trace, peak, -1, clear))
    features.zero_crossing_s = crossing_between(trace, change->first, change->second);
  features.decay_rate_per_s = decay_rate(trace, after ? largest_from(trace, after->second) : peak,
                                         std::max(deviations_of_decay * noise, faintest));
  return features;
}

std::optional<double> lift_off_intersection(const Signals& lift_offs, std::size_t channel) {
  require_pulses(lift_offs);
  if (lift_offs.cases.size() < 2)
    throw InputError("{}: the lift-off intersection needs two or more cases, at different lift-offs",
                     lift_offs.source);
  const auto difference = [&](std::size_t one, std::size_t other) {
    Signals pair = select_cases(lift_offs, {one});
    for (std::size_t i = 0; i < pair.delta.size(); ++i)
      pair.delta[i] = whole_reading(pair, i) - whole_reading(lift_offs, other * pair.delta.size() + i);
    return pulse_trace(pair, 0, 0, channel, true);
  };
  const auto furthest_from = [&](std::size_t one) {
    return std::ranges::max(indices_below(lift_offs.cases.size()), {},
                            [&](std::size_t other) { return largest_size(difference(one, other)); });
  };
  // The least and the greatest lift-off.
  const std::size_t end = furthest_from(0);
  return features_of(difference(end, furthest_from(end))).zero_crossing_s;
}

std::vector<PulseSummary> summarise_pulses(const Signals& signals, const PulseSummaryOptions& options) {
  require_pulses(signals);
  std::vector<std::optional<double>> intersections(signals.channels.size());
  if (options.lift_offs) {
    const Signals lift_offs =
        select_channels(*options.lift_offs, signals.channels, "the lift-off intersection");
    for (std::size_t channel = 0; channel < intersections.size(); ++channel)
      intersections[channel] = lift_off_intersection(lift_offs, channel);
  }
  std::vector<PulseSummary> summaries;
  for (std::size_t c = 0; c < signals.cases.size(); ++c) {
    const bool is_change = !options.of_whole_readings && has_change(signals, c);
    for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
      const auto trace_at = [&](std::size_t p) { return pulse_trace(signals, c, p, channel, is_change); };
      std::vector<std::size_t> positions = indices_below(signals.x_mm.size());
      if (!options.at_all_positions)
        positions = {
            std::ranges::max(positions, {}, [&](std::size_t p) { return largest_size(trace_at(p)); })};
      for (const std::size_t p : positions) {
        const PulseTrace trace = trace_at(p);
        PulseSummary& summary = summaries.emplace_back(
            PulseSummary{c, p, channel, is_change, features_of(trace), intersections[channel]});
        if (summary.intersection_s && trace.values.size() > 1)
          if (const Complex value = spline_at(trace, {*summary.intersection_s}).front(); is_known(value))
            summary.at_intersection = value.real();
      }
    }
  }
  return summaries;
}

bool are_pulses(const Signals& signals) {
  return signals.is_over_time() && std::ranges::count(signals.channels, ChannelInfo::Parts::real,
                                                      &ChannelInfo::parts) == std::ssize(signals.channels);
}

}  // namespace foucault
