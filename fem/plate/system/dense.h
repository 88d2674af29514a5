#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <algorithm>
#include <vector>

#include "foucault/support/numbers.h"

namespace foucault::plate {

// BLAS and LAPACK, which pick their vector instructions at run time, on Eigen's matrices.

using SparseMatrix = Eigen::SparseMatrix<Complex>;
using RealView = Eigen::Ref<const Eigen::MatrixXd>;
using ComplexView = Eigen::Ref<const Eigen::MatrixXcd>;

Eigen::MatrixXd times(const RealView& left, const RealView& right);
Eigen::MatrixXcd times(const ComplexView& left, const RealView& right);
Eigen::MatrixXcd times(const ComplexView& left, const ComplexView& right);
Eigen::MatrixXcd times(const ComplexView& left, const SparseMatrix& right);
/// leftᵀ · right, without conjugation.
Eigen::MatrixXcd transposed_times(const SparseMatrix& left, const Eigen::MatrixXcd& right);

/// Orthonormal columns whose first n span the first n given, for every n.
Eigen::MatrixXd orthonormalised(Eigen::MatrixXd columns);

/// matrix = left · diag(values) · rightᵀ, for a matrix with no more columns than rows.
struct SingularValues {
  Eigen::MatrixXd left;
  Eigen::VectorXd values;
  Eigen::MatrixXd right;
};
SingularValues singular_values(Eigen::MatrixXd matrix);

class DenseLu {
 public:
  DenseLu() = default;
  /// Throws Error if the matrix is singular.
  explicit DenseLu(Eigen::MatrixXcd matrix);
  [[nodiscard]] Eigen::MatrixXcd solve(Eigen::MatrixXcd right_sides) const;

 private:
  /// LAPACK wants at least 1 even of an empty matrix.
  [[nodiscard]] int stride() const { return std::max<int>(factors_.rows(), 1); }

  Eigen::MatrixXcd factors_;
  std::vector<int> pivots_;
};

}  // namespace foucault::plate
