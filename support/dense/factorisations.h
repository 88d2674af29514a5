#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "foucault/support/dense/products.h"

// LAPACK on Eigen's matrices, on one thread. Of a symmetric matrix only the upper triangle is read.
namespace foucault {

/// The LU factors of a square matrix, real or complex, with partial pivoting.
template <class Scalar>
class Lu {
 public:
  using Matrix = Eigen::MatrixX<Scalar>;

  Lu() = default;
  /// Throws Error if the matrix is singular.
  explicit Lu(Matrix matrix);
  /// The solution for each column.
  [[nodiscard]] Matrix solve(Matrix right_sides) const;

 private:
  Matrix factors_;
  std::vector<int> pivots_;
};

extern template class Lu<double>;
extern template class Lu<Complex>;

class Cholesky {
 public:
  /// The factor of symmetric + ridge I; none unless that is positive definite.
  static std::optional<Cholesky> of(RealRows symmetric, double ridge = 0);

  /// The solution for each column.
  [[nodiscard]] Eigen::MatrixXd solve(Eigen::MatrixXd right_sides) const;
  /// The solution for each row.
  [[nodiscard]] RealRows solve_rows(RealRows right_sides) const;

 private:
  explicit Cholesky(RealRows factor) : factor_(std::move(factor)) {}
  void solve_in_place(double* right_sides, Eigen::Index length, Eigen::Index count) const;

  RealRows factor_;
};

struct SymmetricEigenpairs {
  Eigen::VectorXd values;   ///< Rising.
  Eigen::MatrixXd vectors;  ///< Orthonormal, one a column.
};

/// All pairs, or at most so many of the largest.
SymmetricEigenpairs symmetric_eigenpairs(RealRows symmetric, std::optional<Eigen::Index> largest = {});

/// matrix = left · diag(values) · rightᵀ, with falling values, as many as its shorter side is long.
struct SingularValues {
  Eigen::MatrixXd left;
  Eigen::VectorXd values;
  Eigen::MatrixXd right;
};

SingularValues singular_values(Eigen::MatrixXd matrix);

/// The Q of a QR factorisation: orthonormal columns whose first n span the first n given, for every n.
Eigen::MatrixXd orthonormalised(Eigen::MatrixXd columns);

}  // namespace foucault
