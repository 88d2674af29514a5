#pragma once

#include <cstddef>
#include <vector>

namespace foucault::solid {

/// Unknowns that lie in the same elements.
struct Bundle {
  std::vector<int> unknowns;
  std::vector<int> holders;  ///< Those elements, or the parts that they have been joined into.

  [[nodiscard]] double size() const { return static_cast<double>(unknowns.size()); }
};

/// The bundles in METIS's order of elimination.
std::vector<int> nested_dissection(const std::vector<Bundle>& bundles, std::size_t elements);

}  // namespace foucault::solid
