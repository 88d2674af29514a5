#pragma once

#include "foucault/inverse/outline/family_fit.h"
#include "foucault/inverse/outline/outline_fit.h"

namespace foucault::outline {

/// A family's fit, and its share of the evidence.
struct Contender {
  FamilyFit fit;
  double log_prior = 0;
  /// Some motions of the corners and the point, each of which makes up for the model's curvature at one draw.
  std::vector<Vector> bends;

  [[nodiscard]] double log_weight() const { return log_prior + fit.log_evidence; }
};

/// A rough outline has more signal for its area than the linear model says, which would make every area too
/// large. This solves a few drawn outlines, to find the contenders' `bends`.
void measure_bends(std::span<Contender> contenders, OutlineProblem& problem);

/// Guesses that the data allow, from each contender as many as its evidence earns.
std::vector<Guess> draw_guesses(std::span<const Contender> contenders, const OutlineModel& model);

/// The contender whose outline overlaps most with the drawn ones. It has corners only if most of those do.
std::size_t most_typical(std::span<const Contender> contenders, std::span<const Guess> drawn);

/// The best guess in its place, with the band and the intervals that the drawn ones span.
Outline outline_among(const Guess& best, std::span<const Guess> drawn, const OutlineModel& model);

/// The middle 90 % of some values, widened to hold the best one.
fit::Estimate estimate_among(std::string key, double best, std::vector<double> values);

}  // namespace foucault::outline
