#include "foucault/inverse/fit/search.h"

#include <algorithm>
#include <cmath>

#include "foucault/inverse/fit/residual.h"
#include "foucault/support/error.h"

namespace foucault::fit {
namespace {

using Accuracy = ForwardModel::Accuracy;
constexpr int most_reweightings = 4;

/// Refines the minima that rough meshes and rough weights cannot tell from the best.
std::vector<Minimum> refined(Problem& problem, const Weighting& weighting,
                             const std::vector<Minimum>& rough) {
  const auto misfit = [&](const Minimum& minimum) {
    return summarise_residual(weighting, minimum.tangent.predicted).rms_of_peak;
  };
  std::vector<Minimum> minima;
  for (std::size_t i = 0; i < std::min<std::size_t>(rough.size(), problem.model.is_costly() ? 2 : 3); ++i) {
    if (!may_catch_up(misfit(rough[i]), misfit(rough[0]), problem.model.tolerance())) break;
    try {
      minima.push_back(
          descend(problem, weighting, problem.tangent(rough[i].tangent.point, Accuracy::full), minima));
    } catch (const Error&) {
      if (i == 0) throw;
      minima.push_back(rough[i]);  // a rival that cannot be refined still counts
    }
  }
  std::stable_sort(minima.begin(), minima.end(),
                   [&](const auto& a, const auto& b) { return misfit(a) < misfit(b); });
  return minima;
}

/// Only the ratios of weights matter to the fit.
bool nearly_proportional(const Weighting& a, const Weighting& b) {
  const Vector ratios = a.weights().cwiseQuotient(b.weights());
  return ratios.maxCoeff() < 1.1 * ratios.minCoeff();
}

Weighting reweighted(const Problem& problem, const Weighting& weighting, const Tangent& best) {
  // Most of a model's error is smooth, and only the lesser part scatters from one run to the next.
  return weighting.by_scatter(best.predicted, best.slopes, least_error(problem) / 3);
}

}  // namespace

double least_error(const Problem& problem) {
  return std::hypot(typical_solver_error(problem.model), problem.observations.options().model_error);
}

Solution rough_solution(const Problem& problem, const std::vector<Minimum>& rough) {
  return {rough.front(), reweighted(problem, Weighting(problem.observations), rough.front().tangent)};
}

Solution refined_solution(Problem& problem, const std::vector<Minimum>& rough) {
  const Weighting by_peak(problem.observations);
  std::vector<Minimum> minima = problem.model.unknowns().empty() ? rough : refined(problem, by_peak, rough);
  Solution solution{std::move(minima.front()), by_peak};
  for (int round = 0; round < most_reweightings; ++round) {
    const Weighting by_scatter = reweighted(problem, solution.weighting, solution.best.tangent);
    const bool is_settled = nearly_proportional(by_scatter, solution.weighting);
    solution.weighting = by_scatter;
    solution.best = descend(problem, solution.weighting, std::move(solution.best.tangent));
    if (is_settled) break;
  }
  for (std::size_t i = 1; i < minima.size(); ++i)
    solution.rivals.push_back(
        descend(problem, solution.weighting, minima[i].tangent, {&solution.best, 1}).tangent);
  for (Tangent& rival : solution.rivals)
    if (solution.weighting.residual(rival.predicted).norm() <
        solution.weighting.residual(solution.best.tangent.predicted).norm())
      std::swap(rival, solution.best.tangent);
  return solution;
}

}  // namespace foucault::fit
