#pragma once

#include <memory>
#include <vector>

#include "foucault/support/dense/products.h"

namespace foucault::section {

/// The upper triangle of a complex symmetric matrix, by columns, in no order within a column.
struct SymmetricMatrix {
  std::vector<int> column_starts{0};
  std::vector<int> rows;
  std::vector<Complex> values;

  [[nodiscard]] int size() const { return static_cast<int>(column_starts.size()) - 1; }
};

/// Columns that are zero but for some rows.
struct SparseRows {
  std::vector<int> rows;  ///< Distinct.
  ComplexRows values;
};

/// Throws Error unless `solution` solves the system to a backward error of 1e-10.
void check_residual(const SymmetricMatrix& matrix, const Eigen::VectorXcd& solution,
                    const Eigen::VectorXcd& right_side);

/// K⁻¹B, by LDLᵀ in the given order. That needs no pivoting, as K has a positive definite real part once it
/// is turned back by half the angle of s. The factors are Eigen's: at the usual 3,000 unknowns, MUMPS and
/// UMFPACK take four times as long.
///
/// B comes in groups of columns, one for each cluster of bodies. A group's forward substitution reaches only
/// its own rows and those that separate it from the others, so it costs what it would alone. The back
/// substitution is left until rows are asked for.
class SymmetricSolution {
 public:
  /// Checks the result against the matrix.
  SymmetricSolution(const SymmetricMatrix& matrix, const std::vector<SparseRows>& right_sides);
  SymmetricSolution(SymmetricSolution&&) noexcept;
  ~SymmetricSolution();

  /// Bᵀ K⁻¹ B.
  [[nodiscard]] ComplexRows inverse_form() const;
  /// K⁻¹ B · weights.
  [[nodiscard]] Eigen::VectorXcd combined(const Eigen::VectorXcd& weights) const;
  /// One row of K⁻¹B. It keeps the rows that this needs, as its neighbours need the same.
  [[nodiscard]] Eigen::RowVectorXcd row(int unknown);

 private:
  class Factors;

  std::unique_ptr<Factors> factors_;
  std::vector<SparseRows> halves_;  // D^-½ L⁻¹ B for each group, with ascending rows
  Eigen::Index columns_ = 0;
  std::vector<Eigen::RowVectorXcd> known_rows_;  // empty where unknown
  Eigen::Index known_numbers_ = 0;
};

}  // namespace foucault::section
