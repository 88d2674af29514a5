#pragma once

#include <vector>

#include "foucault/inspection/problem/inspection.h"

namespace foucault::solid {

/// Some of an inspection's bodies, by their indices.
struct Group {
  std::vector<std::size_t> features;
  std::vector<std::size_t> defects;

  /// The inspection with these alone.
  [[nodiscard]] Inspection of(const Inspection& inspection) const;
};

/// Groups whose signals add up to that of all the defects or, without defects, of all the features. What one
/// group feels of another is below `neglected` of their signals.
std::vector<Group> independent_groups(const Inspection& inspection, double neglected);

}  // namespace foucault::solid
