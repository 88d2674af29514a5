#include "foucault/inverse/fit/fit.h"

#include <algorithm>
#include <cmath>
#include <exception>

#include "foucault/inverse/fit/doubts.h"
#include "foucault/inverse/fit/residual.h"
#include "foucault/signals/known.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

namespace foucault::fit {
namespace {

/// A fit with what the ranking needs.
struct Contender {
  Fit fit;
  double log_variance = 0;
  double independent_count = 0;
  std::exception_ptr failure;
  std::string cause;
};

/// One curve per scan; runs of one reading join into a sweep per pool.
std::vector<FittedCurve> curves_of(const Solution& solution) {
  const Observations& observations = solution.weighting.observations();
  const Signals& signals = observations.signals();
  const Vector fitted = observations.data() - solution.weighting.left_over(solution.best.tangent.predicted);
  std::vector<FittedCurve> curves, sweeps(observations.pool_count());
  for (const Run& run : observations.runs()) {
    const bool is_sweep = run.size() == 1;
    FittedCurve& curve = is_sweep ? sweeps[run.pool()] : curves.emplace_back();
    curve.channel = run.channel;
    curve.frequency = run.frequency;
    curve.is_sweep = is_sweep;
    curve.is_level = run.is_level;
    const std::size_t count = (is_sweep ? signals.frequencies_hz : signals.x_mm).size();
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

void add_estimates(Problem& problem, const Solution& solution, Fit& fit) {
  const std::vector<Range>& ranges = problem.model.unknowns();
  const Uncertainty uncertainty = ranges.empty() ? Uncertainty{} : uncertainty_of(problem, solution);
  const std::vector<Interval> intervals = intervals_of(problem, solution, uncertainty);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const auto values =
        values_at({3, ranges[i]}, {solution.best.tangent.point[i], intervals[i].low, intervals[i].high});
    fit.estimates.push_back({ranges[i].key, values[0], values[1], values[2]});
  }
  fit.doubts = doubts_about(problem, solution, uncertainty, intervals);
}

Contender fit_candidate(const ForwardModel& model, const Observations& observations, double tolerance) {
  Problem problem{model, observations};
  const Solution solution = search(problem);
  const Tangent& best = solution.best.tangent;
  const ResidualSummary left = summarise_residual(solution.weighting, best.predicted);
  Fit fit{.rms_of_peak = left.rms_of_peak, .curves = curves_of(solution)};
  add_estimates(problem, solution, fit);
  for (const Offset& offset : observations.offsets())
    if (offset.is_resistance)
      fit.resistance_offsets_ohm[observations.signals().channels[offset.channel]] =
          solution.weighting.best_value(offset, observations.data() - best.predicted);
  if (observations.options().fit_gains) fit.gains = observations.best_gains(best.readings);
  fit.solves = problem.solves;
  return {std::move(fit), mean_log_variance(solution.weighting, best.predicted, tolerance / 10),
          left.independent_count};
}

/// By the Bayesian information criterion, on as many independent numbers as the closest fit's residual is
/// worth: a smooth misfit is weak evidence, however finely it is sampled.
std::vector<Fit> ranked(std::vector<Contender> contenders) {
  const auto closest =
      std::min_element(contenders.begin(), contenders.end(),
                       [](const auto& a, const auto& b) { return a.log_variance < b.log_variance; });
  const double count = std::max(closest->independent_count, 4.0), least = closest->log_variance;
  std::vector<Fit> fits;
  double total = 0;
  for (Contender& each : contenders) {
    each.fit.support =
        std::exp(-0.5 * (count * (each.log_variance - least) + each.fit.estimates.size() * std::log(count)));
    total += each.fit.support;
    fits.push_back(std::move(each.fit));
  }
  for (Fit& fit : fits) fit.support /= total;
  std::stable_sort(fits.begin(), fits.end(), [](const Fit& a, const Fit& b) {
    return a.support != b.support ? a.support > b.support : a.rms_of_peak < b.rms_of_peak;
  });
  for (std::size_t i = 1; i < fits.size(); ++i) fits[i].curves.clear();
  return fits;
}

}  // namespace

Ranking fit_case(std::span<const ForwardModel* const> candidates, const Signals& signals,
                 std::size_t case_index, const FitOptions& options) {
  const Observations observations(signals, case_index, options, candidates);
  double tolerance = 0;
  for (const ForwardModel* model : candidates) tolerance = std::max(tolerance, model->tolerance());
  std::vector<Contender> contenders(candidates.size());
  parallel_for(candidates.size(), [&](std::size_t i) {
    try {
      contenders[i] = fit_candidate(*candidates[i], observations, tolerance);
    } catch (const Error& fault) {
      contenders[i] = {.failure = std::current_exception(), .cause = fault.what()};
    }
    contenders[i].fit.candidate = i;
  });
  Ranking ranking;
  for (const Contender& each : contenders)
    if (each.failure) ranking.failures[each.fit.candidate] = each.cause;
  if (ranking.failures.size() == contenders.size()) std::rethrow_exception(contenders.at(0).failure);
  std::erase_if(contenders, [](const Contender& each) { return each.failure != nullptr; });
  ranking.fits = ranked(std::move(contenders));
  return ranking;
}

bool is_raster(const Signals& signals) {
  return std::ranges::adjacent_find(signals.z_mm, std::not_equal_to()) != signals.z_mm.end();
}

}  // namespace foucault::fit
