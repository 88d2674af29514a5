#pragma once

#include <vector>

#include "foucault/inspection/problem/inspection.h"

namespace foucault::section {

using SectionBody = BodyOf<CrossSection>;

/// What some bodies add to the readings, where every cross-section is the same.
struct Problem {
  Setup setup;                      ///< Of the bare layers: the features are among the bodies.
  std::vector<SectionBody> bodies;  ///< Where two overlap, the later one holds.
  int features = 0;                 ///< So many first bodies are there anyway, and the rest are defects.
  /// The incident field holds the features' answer to the probe, and they only echo the defects' field.
  bool features_only_echo = false;

  /// The incident field drives this body and those after it.
  [[nodiscard]] int first_driven() const { return features_only_echo ? features : 0; }
  [[nodiscard]] bool drives_features() const { return features > first_driven(); }
  [[nodiscard]] bool has_defects() const { return std::ssize(bodies) > features; }
  bool operator==(const Problem&) const = default;
};

Problem problem_of(const Inspection& inspection);

/// With the probe's cores as its first features, standing at x, and cores of air in their place.
Problem with_cores_as_features(Problem problem, double x);

/// The problem of what the features add to the bare layers.
Problem features_alone(Problem problem);

}  // namespace foucault::section
