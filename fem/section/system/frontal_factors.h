#pragma once

#include "foucault/fem/section/system/fronts.h"

namespace foucault::section {

/// K = L Lᵀ, with nothing conjugated. That needs no pivoting, as K has a positive definite real part once it
/// is turned back by half the angle of s.
///
/// The usual system has 3,000 unknowns, in fronts of 20 to 100. At that size a library's bookkeeping
/// outweighs the arithmetic: Eigen's sparse LDLᵀ takes over twice as long, and MUMPS and UMFPACK four times
/// that.
class FrontalFactors {
 public:
  /// Throws Error if the matrix is singular.
  explicit FrontalFactors(const SymmetricMatrix& matrix);

  [[nodiscard]] const Fronts& fronts() const { return fronts_; }

  /// L⁻¹ B, in the ascending rows that B reaches.
  [[nodiscard]] SparseRows first_half(const SparseRows& right_sides) const;
  /// L⁻ᵀ y.
  [[nodiscard]] Eigen::VectorXcd second_half(const Eigen::VectorXcd& half) const;
  /// One front's step of L⁻ᵀ Y. `rows` has one for each of its unknowns: those of Y for the pivots, which are
  /// replaced, and those of the result for the others.
  void second_half(int front, ComplexRows& rows) const;

 private:
  [[nodiscard]] const Complex* panel(std::size_t front) const { return &panels_[panel_starts_[front]]; }

  Fronts fronts_;
  Eigen::VectorXcd panels_;  // the columns of L, front by front, with the diagonal inverted
  std::vector<Eigen::Index> panel_starts_{0};
};

}  // namespace foucault::section
