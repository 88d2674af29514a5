#pragma once

#include <vector>

#include "foucault/learning/core/matrix.h"

namespace foucault::learning {

/// The derivatives J of a network's outputs by its weights, one example a row. For each layer a row is the
/// outer product of what the layer receives (and a 1) with the derivatives by its units. Only these factors
/// are kept, as products with them take a fraction of the work.
struct Jacobian {
  std::vector<Matrix> received;  ///< For each layer.
  std::vector<Matrix> by_units;

  [[nodiscard]] Index rows() const { return by_units.at(0).rows(); }
  [[nodiscard]] Index weight_count() const;

  /// J change
  [[nodiscard]] Row along(const Row& change) const;
  /// Jᵀ shares
  [[nodiscard]] Row weighted_sum(const Row& shares) const;
  /// The upper triangle of J Jᵀ.
  [[nodiscard]] Matrix gram() const;
  [[nodiscard]] FloatRows written_out() const;
};

}  // namespace foucault::learning
