#pragma once

#include "foucault/fem/section/system/frontal_factors.h"

namespace foucault::section {

/// K⁻¹B, by a factorisation in the given order.
///
/// B comes in groups of columns, one for each cluster of bodies. A group's forward substitution reaches only
/// its own rows and those that separate it from the others, so it costs what it would alone. The back
/// substitution is left until rows are asked for.
class SymmetricSolution {
 public:
  /// Checks the result against the matrix.
  SymmetricSolution(const SymmetricMatrix& matrix, const std::vector<SparseRows>& right_sides);

  /// Bᵀ K⁻¹ B.
  [[nodiscard]] ComplexRows inverse_form() const;
  /// K⁻¹ B · weights.
  [[nodiscard]] Eigen::VectorXcd combined(const Eigen::VectorXcd& weights) const;
  /// One row of K⁻¹B. It keeps the rows that this needs, as its neighbours need the same.
  [[nodiscard]] Eigen::RowVectorXcd row(int unknown);

 private:
  void solve_front(int front);

  FrontalFactors factors_;
  std::vector<SparseRows> halves_;  // L⁻¹ B for each group, with ascending rows
  Eigen::Index columns_ = 0;
  std::vector<Eigen::RowVectorXcd> known_rows_;  // empty where unknown
  Eigen::Index known_numbers_ = 0;
};

}  // namespace foucault::section
