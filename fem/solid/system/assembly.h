#pragma once

#include <vector>

#include "foucault/fem/solid/system/weak_form.h"

namespace foucault::solid {

/// The lower triangle of a real symmetric matrix, by columns.
struct LowerTriangle {
  std::vector<int> unknowns;  ///< Of the space, for each row.
  std::vector<int> first_of_column;
  std::vector<int> rows;
  std::vector<double> values;
};

/// Which groups of unknowns couple, and an order of them that keeps a factorisation sparse.
class Assembler {
 public:
  explicit Assembler(const Space& space);

  /// The matrix between the free unknowns. The real parts of the coefficients count.
  [[nodiscard]] LowerTriangle assemble(const WeakForm& form, const Coefficients& coefficients,
                                       const std::vector<bool>& is_free) const;

 private:
  const Space& space_;
  std::vector<int> order_;                    ///< The groups that hold a free unknown in any stage.
  std::vector<int> place_;                    ///< Of each group in that order, or -1.
  std::vector<std::vector<int>> neighbours_;  ///< By place: itself and the later places that it couples with.
};

}  // namespace foucault::solid
