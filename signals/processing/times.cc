#include "foucault/signals/processing/times.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/line_fit.h"

namespace foucault {
namespace {

/// Gives each trace, of the base and of the delta, new times.
template <class Change>
Signals with_traces(const Signals& traces, const std::vector<double>& times_s, const Change& change) {
  Signals result = select_cases(traces, {});
  result.cases = traces.cases;
  result.times_s = times_s;
  result.base.resize(result.cases.size() * result.values_per_case());
  result.delta.resize(result.base.size());
  for (std::size_t c = 0; c < traces.cases.size(); ++c)
    for (std::size_t p = 0; p < traces.x_mm.size(); ++p)
      for (std::size_t channel = 0; channel < traces.channels.size(); ++channel)
        for (const bool is_change : {false, true}) {
          const std::vector<Complex> values =
              change(sweep_values(traces, c, p, channel, is_change), is_change);
          for (std::size_t t = 0; t < times_s.size(); ++t)
            (is_change ? result.delta : result.base)[result.index(c, t, p, channel)] = values[t];
        }
  return result;
}

void remove_offsets(Signals& traces, double from_s, double to_s) {
  const std::vector<double>& times = traces.times_s;
  const auto is_inside = [&](double time) { return time >= from_s && time <= to_s; };
  if (std::ranges::none_of(times, is_inside))
    throw InputError(
        "{}: it has no reading from {:g} to {:g} s to take the zero from; its times run from {:g} to {:g} s",
        traces.source, from_s, to_s, std::ranges::min(times), std::ranges::max(times));
  traces = with_traces(traces, times, [&](std::vector<Complex> values, bool) {
    LineFit<Complex> level;
    for (std::size_t t = 0; t < times.size(); ++t)
      if (is_inside(times[t]) && is_known(values[t])) level.add(times[t], values[t]);
    for (Complex& value : values) value -= level.count() > 0 ? level.mean() : not_read;
    return values;
  });
  traces.history.push_back(fmt::format("zero: each trace's mean from {:g} to {:g} s removed", from_s, to_s));
}

/// The value at a gate's centre of the parabola through its readings. Their mean would lie above a decay.
Complex gate_value(const std::vector<double>& times, const std::vector<Complex>& values, double centre,
                   double half_width) {
  std::array<double, 5> moments{};
  std::array<Complex, 5> sums{};
  for (std::size_t t = std::ranges::lower_bound(times, centre - half_width) - times.begin();
       t < times.size() && times[t] <= centre + half_width; ++t) {
    if (!is_known(values[t])) continue;
    const double u = (times[t] - centre) / half_width;
    double power = 1;
    for (std::size_t n = 0; n < moments.size(); ++n, power *= u) {
      moments[n] += power;
      sums[n] += power * values[t];
    }
  }
  constexpr double fewest_readings = 4;
  if (moments[0] < fewest_readings) return not_read;
  // The first row of the normal equations' inverse.
  const std::array row{moments[2] * moments[4] - moments[3] * moments[3],
                       moments[2] * moments[3] - moments[1] * moments[4],
                       moments[1] * moments[3] - moments[2] * moments[2]};
  return std::inner_product(row.begin(), row.end(), sums.begin(), Complex()) /
         std::inner_product(row.begin(), row.end(), moments.begin(), 0.0);
}

void reduce_to_gates(Signals& traces, const TimeCorrections::Gates& gates) {
  if (!(gates.first_s > 0 && gates.last_s > gates.first_s && gates.count >= 2 && gates.count <= 10'000))
    throw InputError("--gates needs two rising times above 0, and from 2 to 10000 gates");
  if (!std::ranges::is_sorted(traces.times_s)) throw InputError("{}: gates need rising times", traces.source);
  const double ratio = std::pow(gates.last_s / gates.first_s, 1.0 / static_cast<double>(gates.count - 1));
  constexpr double widest_share = 0.1;  // a parabola then follows a decay to 1e-3, down to 1/1000 of it
  const double share = std::min((ratio - 1) / (ratio + 1), widest_share);
  std::vector<double> centres(gates.count);
  for (std::size_t i = 0; i < gates.count; ++i)
    centres[i] = to_digits(gates.first_s * std::pow(ratio, i), 12);
  const std::vector<double> times = traces.times_s;
  if (const std::vector<double> covered = covered_times(centres, times); covered != centres)
    throw InputError("{}: its readings, from {:g} to {:g} s, are too few for the gate at {:g} s",
                     traces.source, times.front(), times.back(),
                     *std::ranges::mismatch(centres, covered).in1);
  traces = with_traces(traces, centres, [&](const std::vector<Complex>& values, bool) {
    std::vector<Complex> gated = interpolate(times, values, centres);
    for (std::size_t i = 0; i < centres.size(); ++i)
      if (const Complex value = gate_value(times, values, centres[i], share * centres[i]); is_known(value))
        gated[i] = value;
    return gated;
  });
  traces.history.push_back(
      fmt::format("gates: {} from {:g} to {:g} s", gates.count, gates.first_s, gates.last_s));
}

/// With one frequency in place of one position, the readings keep their order.
void make_scan(Signals& trace, double speed) {
  const double carrier_hz = trace.channels.front().carrier_hz;
  if (carrier_hz == 0 || trace.x_mm.size() > 1 ||
      std::ranges::count(trace.channels, carrier_hz, &ChannelInfo::carrier_hz) < std::ssize(trace.channels))
    throw InputError("{}: --speed needs a hand probe's trace: R and X over time, at one frequency",
                     trace.source);
  if (!(speed > 0)) throw InputError("--speed must be above 0");
  trace.x_mm = std::exchange(trace.times_s, {});
  for (double& x : trace.x_mm) x = to_digits(x * speed, 15);
  trace.z_mm.clear();
  trace.frequencies_hz = {carrier_hz};
  for (ChannelInfo& channel : trace.channels) channel.carrier_hz = 0;
  for (CaseInfo& info : trace.cases)
    for (const auto& [key, series] : std::exchange(info.series, {}))
      info.series[{key.first, carrier_hz}] = series;
  trace.history.push_back(fmt::format("times made positions at {:g} mm/s", speed));
}

}  // namespace

std::vector<double> covered_times(const std::vector<double>& wanted, std::vector<double> available) {
  // A spline follows a decay over steps of this share of its time, and any trace with so many even steps.
  constexpr double widest_share = 0.2;
  constexpr double fewest_steps = 200;
  const auto matches = match_frequencies(wanted, available);
  std::ranges::sort(available);
  std::vector<double> covered;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto above = std::ranges::lower_bound(available, wanted[i]);
    const bool is_between =
        above != available.begin() && above != available.end() &&
        *above - above[-1] <= std::max(widest_share * std::abs(wanted[i]),
                                       (available.back() - available.front()) / fewest_steps);
    if (matches[i] || is_between) covered.push_back(wanted[i]);
  }
  return covered;
}

Signals at_times(const Signals& traces, const std::vector<double>& times_s) {
  std::vector<double> places = times_s;
  const auto matches = match_frequencies(times_s, traces.times_s);
  for (std::size_t i = 0; i < places.size(); ++i)
    if (matches[i]) places[i] = traces.times_s[*matches[i]];
  return with_traces(traces, times_s, [&](const std::vector<Complex>& values, bool) {
    // Joined files share the union of their times, so each trace has gaps of its own.
    std::vector<double> read;
    for (std::size_t t = 0; t < values.size(); ++t)
      if (is_known(values[t])) read.push_back(traces.times_s[t]);
    std::vector<Complex> result = interpolate(traces.times_s, values, places);
    const std::vector<double> covered = read.size() < values.size() ? covered_times(places, read) : places;
    for (std::size_t i = 0, next = 0; i < places.size(); ++i)
      if (next < covered.size() && covered[next] == places[i])
        ++next;
      else
        result[i] = not_read;
    return result;
  });
}

void correct_times(Signals& traces, const TimeCorrections& corrections) {
  if (corrections.is_empty()) return;
  if (!traces.is_over_time())
    throw InputError("{}: it holds no traces over time, which --trigger, --zero, --gates and --speed need",
                     traces.source);
  if (const auto trigger = corrections.trigger_s) {
    // Rounded as the larger of the two was written, so that files with other triggers share their times.
    for (double& time : traces.times_s) {
      const double unit =
          std::pow(10, std::floor(std::log10(std::abs(time) + std::abs(*trigger) + 1e-30)) - 12);
      time = to_digits(std::round((time - *trigger) / unit) * unit, 14);
    }
    traces.history.push_back(fmt::format("trigger: {:g} s made t = 0", *trigger));
  }
  if (corrections.zero_s) remove_offsets(traces, corrections.zero_s->first, corrections.zero_s->second);
  if (corrections.gates) reduce_to_gates(traces, *corrections.gates);
  if (corrections.speed_mm_per_s) make_scan(traces, *corrections.speed_mm_per_s);
}

}  // namespace foucault
