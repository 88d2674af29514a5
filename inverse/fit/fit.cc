#include "foucault/inverse/fit/fit.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <optional>

#include "foucault/inverse/fit/doubts.h"
#include "foucault/inverse/fit/multi_start.h"
#include "foucault/inverse/fit/residual.h"
#include "foucault/signals/known.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

namespace foucault::fit {
namespace {

/// A candidate with a smaller share of the evidence than this is not worth refining for that share's sake.
constexpr double least_notable_support = 1e-3;

/// A candidate on its way through the search, with what the ranking needs.
struct Contender {
  std::size_t candidate;
  Problem problem;
  std::optional<MultiStart> search;
  std::optional<Solution> solution;
  bool is_refined = false;
  ResidualSummary left;
  double log_variance = 0;
  double support = 0;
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
    curve.is_about_mean = observations.is_whole() && !run.is_level;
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

void take_solution(Contender& contender, Solution solution, double tolerance) {
  const Vector& predicted = solution.best.tangent.predicted;
  contender.left = summarise_residual(solution.weighting, predicted);
  contender.log_variance = mean_log_variance(solution.weighting, predicted, tolerance / 10);
  contender.solution = std::move(solution);
}

Fit fit_of(Contender& contender) {
  const Observations& observations = contender.problem.observations;
  const Solution& solution = contender.solution.value();
  const Tangent& best = solution.best.tangent;
  Fit fit{.candidate = contender.candidate,
          .rms_of_peak = contender.left.rms_of_peak,
          .is_only_noise = contender.left.is_only_noise,
          .support = contender.support,
          .curves = curves_of(solution)};
  add_estimates(contender.problem, solution, fit);
  for (const Offset& offset : observations.offsets())
    if (offset.is_resistance)
      fit.resistance_offsets_ohm[observations.signals().channels[offset.channel].name] =
          solution.weighting.best_value(offset, observations.data() - best.predicted);
  if (observations.options().fit_gains) fit.gains = observations.best_gains(best.readings);
  fit.solves = contender.problem.solves;
  return fit;
}

/// Works on the chosen contenders side by side, and takes those that fail out of the `field`.
void work_on(const std::vector<Contender*>& chosen, std::vector<Contender*>& field,
             const std::function<void(Contender&)>& work) {
  parallel_for(chosen.size(), [&](std::size_t i) {
    try {
      work(*chosen[i]);
    } catch (const Error& fault) {
      chosen[i]->failure = std::current_exception();
      chosen[i]->cause = fault.what();
    }
  });
  std::erase_if(field, [](const Contender* each) { return each->failure != nullptr; });
}

/// By the Bayesian information criterion, on as many independent numbers as the closest fit's residual is
/// worth: a smooth misfit is weak evidence, however finely it is sampled.
void share_support(const std::vector<Contender*>& field) {
  const Contender* closest = std::ranges::min(field, {}, &Contender::log_variance);
  const double count = std::max(closest->left.independent_count, 4.0), least = closest->log_variance;
  double total = 0;
  for (Contender* each : field) {
    each->support = std::exp(-0.5 * (count * (each->log_variance - least) +
                                     each->problem.model.unknowns().size() * std::log(count)));
    total += each->support;
  }
  for (Contender* each : field) each->support /= total;
}

/// Those still rough that have a share of the evidence, or might get one.
std::vector<Contender*> worth_refining(std::vector<Contender*> field, double tolerance) {
  double least = infinity;
  for (const Contender* each : field) least = std::min(least, each->left.rms_of_peak);
  std::erase_if(field, [&](const Contender* each) {
    return each->is_refined || (each->support < least_notable_support &&
                                !may_catch_up(each->left.rms_of_peak, least, roughness * tolerance / 3));
  });
  return field;
}

Ranking ranking_of(const std::vector<Contender>& contenders, const std::vector<Contender*>& field) {
  Ranking ranking{std::vector<Fit>(field.size())};
  parallel_for(field.size(), [&](std::size_t i) { ranking.fits[i] = fit_of(*field[i]); });
  for (const Contender& each : contenders)
    if (each.failure) ranking.failures[each.candidate] = each.cause;
  std::stable_sort(ranking.fits.begin(), ranking.fits.end(), [](const Fit& a, const Fit& b) {
    return a.support != b.support ? a.support > b.support : a.rms_of_peak < b.rms_of_peak;
  });
  for (std::size_t i = 1; i < ranking.fits.size(); ++i) ranking.fits[i].curves.clear();
  return ranking;
}

}  // namespace

Ranking fit_case(std::span<const ForwardModel* const> candidates, const Signals& signals,
                 std::size_t case_index, const FitOptions& options) {
  const Observations observations(signals, case_index, options, candidates);
  double tolerance = 0;
  std::vector<Contender> contenders;
  contenders.reserve(candidates.size());
  std::vector<Contender*> field;
  for (const ForwardModel* model : candidates) {
    tolerance = std::max(tolerance, model->tolerance());
    field.push_back(&contenders.emplace_back(Contender{field.size(), {*model, observations}}));
  }
  work_on(field, field, [&](Contender& each) {
    each.search.emplace(each.problem).begin();
    options.on_searched();
  });
  // A wrong shape would use up all its starts, in vain once another explains all that there is to explain.
  const bool is_explained =
      std::ranges::any_of(field, [](const Contender* each) { return each->search->is_unbeatable(); });
  work_on(field, field, [&](Contender& each) {
    if (!is_explained) each.search->persist();
    take_solution(each, rough_solution(each.problem, each.search->minima()), tolerance);
    options.on_searched();
  });
  // If a favourite fails on the finer mesh, others come back into the running.
  while (!field.empty()) {
    share_support(field);
    const std::vector<Contender*> chosen = worth_refining(field, tolerance);
    if (chosen.empty()) return ranking_of(contenders, field);
    work_on(chosen, field, [&](Contender& each) {
      each.is_refined = true;
      take_solution(each, refined_solution(each.problem, each.search->minima()), tolerance);
    });
  }
  std::rethrow_exception(contenders.at(0).failure);
}

bool is_raster(const Signals& signals) {
  return std::ranges::adjacent_find(signals.z_mm, std::not_equal_to()) != signals.z_mm.end();
}

}  // namespace foucault::fit
