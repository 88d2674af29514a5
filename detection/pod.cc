#include "foucault/detection/pod.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/detection/curves/hit_fit.h"
#include "foucault/detection/curves/response_fit.h"

namespace foucault::detection {
namespace {

/// Past this many times the largest flaw, a bound is the curve's formula speaking, and not the trials.
constexpr double farthest_extrapolation = 3;

void check_trials(const Trials& trials, const PodOptions& options) {
  const bool has_response_options = options.threshold || options.floor || options.ceiling;
  if (trials.kind == Trials::Kind::hit_or_miss && has_response_options)
    throw InputError("{}: hits and misses take no threshold, floor or ceiling", trials.source);
  std::set<double> sizes;
  for (const Trial& trial : trials.flawed) {
    if (!(trial.size > 0) || !std::isfinite(trial.size + trial.outcome) || !(trial.weight > 0))
      throw InputError("{}: each trial needs a size above 0 and a finite outcome", trials.source);
    sizes.insert(trial.size);
  }
  if (sizes.size() < 3)
    throw NoBound("{}: there are flaws of {} sizes, and a curve needs three or more", trials.source,
                  sizes.size());
}

template <class Fit>
PodCurve curve_of(const Fit& fit) {
  PodCurve curve{
      .a50 = fit.size_at(0.5), .a90 = fit.size_at(0.9), .a90_95 = fit.bound_at(0.9), .checks = fit.checks()};
  for (const double pod : {0.002, 0.005, 0.01, 0.02, 0.04, 0.07, 0.1,  0.15, 0.2,  0.3,   0.4,  0.5,
                           0.6,   0.7,   0.8,  0.85, 0.9,  0.93, 0.96, 0.98, 0.99, 0.995, 0.998})
    curve.points.push_back({pod, fit.size_at(pod), fit.bound_at(pod)});
  return curve;
}

void add_doubts(PodCurve& curve, const Trials& trials) {
  const auto [smallest, largest] = std::ranges::minmax(trials.flawed, {}, &Trial::size);
  if (!(curve.a90_95 <= farthest_extrapolation * largest.size))
    throw NoBound(
        "{}: these trials give no a90/95 near the sizes tried, which end at {:g}; add larger flaws, or more",
        trials.source, largest.size);
  if (!(curve.a90 >= smallest.size / farthest_extrapolation))
    throw NoBound("{}: a90 lies far below the sizes tried, which start at {:g}; add smaller flaws",
                  trials.source, smallest.size);
  if (curve.a90_95 > largest.size)
    curve.doubts.push_back(
        fmt::format("a90/95 lies beyond the largest flaw, {:g}, so it is extrapolated.", largest.size));
  if (curve.a50 < smallest.size)
    curve.doubts.push_back(
        fmt::format("a50 lies below the smallest flaw, {:g}, so it is extrapolated.", smallest.size));
  for (const Check& check : curve.checks)
    if (!check.holds())
      curve.doubts.push_back(fmt::format("The data speak against the assumption that {} (p = {:.1g}).",
                                         check.assumption, check.p_value));
}

}  // namespace

PodCurve fit_pod(const Trials& trials, const PodOptions& options) {
  check_trials(trials, options);
  PodCurve curve;
  if (trials.kind == Trials::Kind::response) {
    const ResponseFit fit(trials, options);
    curve = curve_of(fit);
    curve.a90_95_wald = fit.wald_bound_at(0.9);
    curve.line = fit.line();
  } else {
    curve = curve_of(HitFit(trials, options.size_scale));
  }
  add_doubts(curve, trials);
  const double advised = trials.kind == Trials::Kind::response ? 40 : 60;
  if (trials.flaw_count() < advised - 0.5)
    curve.doubts.push_back(fmt::format("There are {:.0f} flaws, and the handbook asks for {} or more.",
                                       trials.flaw_count(), advised));
  if (!trials.unflawed.empty()) {
    const auto is_called = [&](double outcome) { return outcome > options.threshold.value_or(0); };
    curve.false_calls =
        static_cast<double>(std::ranges::count_if(trials.unflawed, is_called)) / trials.unflawed.size();
  }
  return curve;
}

}  // namespace foucault::detection
