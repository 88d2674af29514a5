#include "foucault/inverse/fit/summary.h"

#include "foucault/inverse/fit/doubts.h"
#include "foucault/inverse/fit/residual.h"
#include "foucault/inverse/fit/wobble.h"
#include "foucault/signals/known.h"

namespace foucault::fit {
namespace {

/// One curve per scan; runs of one reading join into a sweep per pool.
std::vector<FittedCurve> curves_of(const Solution& solution) {
  const Observations& observations = solution.weighting.observations();
  const Signals& signals = observations.signals();
  const Vector fitted = observations.data() - solution.weighting.left_over(solution.best.tangent.predicted);
  std::vector<FittedCurve> curves, sweeps(observations.pool_count());
  for (const Run& run : observations.runs()) {
    const bool is_sweep = !run.is_scan();
    FittedCurve& curve = is_sweep ? sweeps[run.pool()] : curves.emplace_back();
    curve.channel = run.channel;
    curve.frequency = run.frequency;
    curve.is_sweep = is_sweep;
    curve.is_level = run.is_level;
    curve.is_change = !run.is_level || observations.options().is_change_from_air;
    curve.is_about_mean = observations.is_whole() && !run.is_level;
    const std::size_t count = (is_sweep ? signals.samples() : signals.x_mm).size();
    curve.measured.resize(count, not_read);
    curve.fitted.resize(count, not_read);
    for (std::size_t row = 0; row < run.size(); ++row) {
      const std::size_t place = is_sweep ? run.frequency : run.positions[row];
      curve.measured[place] = complex_at(observations.data(), run.first + row);
      curve.fitted[place] = complex_at(fitted, run.first + row);
    }
  }
  for (FittedCurve& sweep : sweeps)
    if (sweep.is_sweep) curves.push_back(std::move(sweep));
  return curves;
}

}  // namespace

Fit summary_of(Problem& problem, const Solution& solution, const Uncertainty& uncertainty) {
  return summary_of(problem, solution, uncertainty, intervals_of(problem, solution, uncertainty));
}

Fit summary_of(const Problem& problem, const Solution& solution, const Uncertainty& uncertainty,
               const std::vector<Interval>& intervals) {
  const Observations& observations = problem.observations;
  const Tangent& best = solution.best.tangent;
  const ResidualSummary left = summarise_residual(solution.weighting, best.predicted);
  Fit fit{
      .rms_of_peak = left.rms_of_peak, .is_only_noise = left.is_only_noise, .curves = curves_of(solution)};
  const std::vector<Range>& ranges = problem.model.unknowns();
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const Range& range = ranges[i];
    fit.estimates.push_back(
        {range.key, range.at(best.point[i]), range.at(intervals[i].low), range.at(intervals[i].high)});
  }
  fit.doubts = doubts_about(problem, solution, uncertainty, intervals);
  for (const Offset& offset : observations.offsets())
    if (offset.is_resistance())
      fit.resistance_offsets_ohm[observations.signals().channels[offset.channel].name] =
          solution.weighting.best_value(offset, observations.data() - best.predicted);
  if (observations.options().fit_gains) fit.gains = observations.best_gains(best.readings);
  fit.wobble = wobble_left_by(problem, solution);
  fit.solves = problem.solves;
  return fit;
}

}  // namespace foucault::fit
