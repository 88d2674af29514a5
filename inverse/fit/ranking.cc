#include "foucault/inverse/fit/ranking.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <optional>

#include "foucault/inverse/fit/multi_start.h"
#include "foucault/inverse/fit/residual.h"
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
  Fit fit;
  std::exception_ptr failure;
  std::string cause;
};

void take_solution(Contender& contender, Solution solution, double tolerance) {
  const Vector& predicted = solution.best.tangent.predicted;
  contender.left = summarise_residual(solution.weighting, predicted);
  contender.log_variance = mean_log_variance(solution.weighting, predicted, tolerance / 10);
  contender.solution = std::move(solution);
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

Ranking ranking_of(const std::vector<Contender>& contenders, std::vector<Contender*> field,
                   const Conclusion& conclude) {
  work_on(field, field,
          [&](Contender& each) { each.fit = conclude(each.candidate, each.problem, each.solution.value()); });
  if (field.empty()) std::rethrow_exception(contenders.at(0).failure);
  Ranking ranking;
  for (Contender* each : field) {
    each->fit.candidate = each->candidate;
    each->fit.support = each->support;
    ranking.fits.push_back(std::move(each->fit));
  }
  for (const Contender& each : contenders)
    if (each.failure) ranking.failures[each.candidate] = each.cause;
  std::stable_sort(ranking.fits.begin(), ranking.fits.end(), [](const Fit& a, const Fit& b) {
    return a.support != b.support ? a.support > b.support : a.rms_of_peak < b.rms_of_peak;
  });
  for (std::size_t i = 1; i < ranking.fits.size(); ++i) ranking.fits[i].curves.clear();
  return ranking;
}

}  // namespace

Ranking rank_candidates(std::span<const ForwardModel* const> candidates, const Observations& observations,
                        const Conclusion& conclude) {
  const FitOptions& options = observations.options();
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
    if (chosen.empty()) return ranking_of(contenders, field, conclude);
    work_on(chosen, field, [&](Contender& each) {
      each.is_refined = true;
      take_solution(each, refined_solution(each.problem, each.search->minima()), tolerance);
    });
  }
  std::rethrow_exception(contenders.at(0).failure);
}

}  // namespace foucault::fit
