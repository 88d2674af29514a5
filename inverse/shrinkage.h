#pragma once

#include "foucault/learning/core/archive.h"

namespace foucault::inverse {

/// How a learner's estimates are drawn towards the middle where the signal says little, as it does of a depth
/// beyond the skin. Intervals round the estimate would then miss the deepest defects far more often than one
/// time in ten. Neyman's construction does not: it takes every truth that could have given the estimate.
/// An empty one has each truth give itself.
class Shrinkage {
 public:
  Shrinkage() = default;
  /// From held-out estimates. It stays empty if they show none, or are of too few different truths.
  Shrinkage(const learning::Row& truths, const learning::Row& estimates);

  [[nodiscard]] double usual_estimate(double truth) const;
  [[nodiscard]] double truth_for(double usual_estimate) const;

  void exchange(const learning::Archive& archive);

 private:
  // A rising line through these points.
  learning::Row truths_;
  learning::Row estimates_;
};

}  // namespace foucault::inverse
