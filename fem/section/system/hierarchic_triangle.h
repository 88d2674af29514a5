#pragma once

#include <array>
#include <memory>

#include "foucault/fem/section/system/fe_space.h"

namespace dealii::hp {
template <int dim, int spacedim>
class FECollection;
}

namespace foucault::section {

/// A deal.II element of any order on triangles, whose own stop at order 2. Each order's functions include
/// those of the orders below, so that one assembly gives two solutions to compare.
struct HierarchicTriangle {
  /// A DoFHandler shares an element that comes in a collection, and would copy any other.
  std::shared_ptr<const dealii::hp::FECollection<2, 2>> element;
  std::array<ReferenceTriangle, 8> references;  ///< By their `reversed`.

  static const HierarchicTriangle& of_order(int order);
};

}  // namespace foucault::section
