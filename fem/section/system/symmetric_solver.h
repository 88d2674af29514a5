#pragma once

#include <memory>
#include <vector>

#include "foucault/fem/section/system/rows.h"

namespace foucault::section {

/// The upper triangle of a complex symmetric matrix, by columns, in no order within a column.
struct SymmetricMatrix {
  std::vector<int> column_starts{0};
  std::vector<int> rows;
  std::vector<Complex> values;

  [[nodiscard]] int size() const { return static_cast<int>(column_starts.size()) - 1; }
  [[nodiscard]] ComplexRows times(const ComplexRows& vectors) const;
};

/// Throws Error unless each column of `solutions` solves its system to a backward error of 1e-10.
void check_residual(const SymmetricMatrix& matrix, const ComplexRows& solutions,
                    const ComplexRows& right_sides);

/// LDLᵀ in the given order. It needs no pivoting, as the real part is positive definite and the imaginary
/// part semidefinite. Every result is checked against the matrix. The factors are Eigen's: at the usual 3,000
/// unknowns, MUMPS and UMFPACK take four times as long.
class SymmetricSolver {
 public:
  explicit SymmetricSolver(SymmetricMatrix matrix);
  ~SymmetricSolver();

  [[nodiscard]] ComplexRows solve(const ComplexRows& right_sides) const;
  /// Bᵀ K⁻¹ B, which needs only the forward half of a solve, and only where B reaches.
  [[nodiscard]] ComplexRows inverse_form(ComplexRows right_sides) const;

 private:
  class Factors;

  SymmetricMatrix matrix_;
  std::unique_ptr<Factors> factors_;
};

}  // namespace foucault::section
