#include "foucault/inverse/fit/fit.h"

#include <algorithm>

#include "foucault/inverse/fit/ranking.h"
#include "foucault/inverse/fit/summary.h"

namespace foucault::fit {

Ranking fit_case(std::span<const ForwardModel* const> candidates, const Signals& signals,
                 std::size_t case_index, const FitOptions& options) {
  const Observations observations(signals, case_index, options, candidates);
  return rank_candidates(candidates, observations,
                         [](std::size_t, Problem& problem, const Solution& solution) {
                           return summary_of(problem, solution, uncertainty_of(problem, solution));
                         });
}

std::vector<double> values_of(const std::vector<Estimate>& estimates) {
  std::vector<double> values(estimates.size());
  std::ranges::transform(estimates, values.begin(), &Estimate::value);
  return values;
}

std::string_view word_for(Doubt::Kind kind) {
  switch (kind) {
    using enum Doubt::Kind;
    case on_bound:
      return "on-bound";
    case undetermined:
      return "undetermined";
    case model_error:
      return "model-error";
    case confounded:
      return "confounded";
    case second_solution:
      return "second-solution";
    case similar_shapes:
      return "similar-shapes";
    case unsolved_shape:
      return "unsolved-shape";
    case poor_fit:
      return "poor-fit";
    case poor_standard:
      return "poor-standard";
    case coil_mismatch:
      return "coil-mismatch";
    case unchecked:
      return "unchecked";
    case not_converged:
      return "not-converged";
    case wobble:
      return "wobble";
  }
  return {};
}

bool is_raster(const Signals& signals) {
  return std::ranges::adjacent_find(signals.z_mm, std::not_equal_to()) != signals.z_mm.end();
}

}  // namespace foucault::fit
