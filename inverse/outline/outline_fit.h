#pragma once

#include "foucault/inverse/fit/fit.h"
#include "foucault/inverse/outline/outline_model.h"

namespace foucault::outline {

/// An outline where it lies in the specimen, and what is known of it. Intervals hold 90 %.
struct Outline {
  Polygon corners;
  /// At any one place, the true edge lies between these two with a probability of 90 %. The inner one is
  /// empty if no part of the defect is that sure.
  Polygon inner;
  Polygon outer;
  fit::Estimate area;
  /// Of a buried void, below the surface; of an open defect, from its mouth.
  fit::Estimate greatest_depth;
  fit::Estimate least_wall;  ///< The metal that is left along a line through the wall.

  [[nodiscard]] std::vector<fit::Estimate> measures() const { return {area, greatest_depth, least_wall}; }
};

struct OutlineFit {
  fit::Fit fit;  ///< Its estimates are the model's unknowns, among them the outline's bounding box.
  Guess guess;
  Outline outline;
  double log_evidence = 0;
  bool is_seen = true;  ///< Whether its signal stands out of the noise.
};

/// Finds the outline that explains one case. The `seeds` are tried before any search for a start, after
/// the options' own first guess.
OutlineFit fit_outline(OutlineModel& model, const Signals& signals, std::size_t case_index,
                       const fit::FitOptions& options, std::span<const Guess> seeds = {});

}  // namespace foucault::outline
