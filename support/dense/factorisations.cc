#include "foucault/support/dense/factorisations.h"

#include <cblas.h>

#include <algorithm>

#include "foucault/support/blas.h"
#include "foucault/support/error.h"
#include "foucault/support/stop.h"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

// The routines that end in _work skip LAPACKE's search of the whole matrix for NaN.
namespace foucault {
namespace {

/// LAPACK reads by columns, so the upper triangle of a matrix that is stored by rows is its lower one.
constexpr char upper_by_rows = 'L';

/// LAPACK wants a stride of at least 1 even of an empty matrix.
int stride_for(Eigen::Index rows) { return std::max<int>(rows, 1); }

void check_right_sides(Eigen::Index length, Eigen::Index unknowns) {
  if (length != unknowns) throw InputError("{} numbers were given where {} belong", length, unknowns);
}

template <class Scalar>
struct LuRoutines;
template <>
struct LuRoutines<double> {
  static constexpr auto factorise = LAPACKE_dgetrf_work;
  static constexpr auto solve = LAPACKE_dgetrs_work;
};
template <>
struct LuRoutines<Complex> {
  static constexpr auto factorise = LAPACKE_zgetrf_work;
  static constexpr auto solve = LAPACKE_zgetrs_work;
};

}  // namespace

template <class Scalar>
Lu<Scalar>::Lu(Matrix matrix) : factors_(std::move(matrix)), pivots_(factors_.rows()) {
  stop_if_asked();
  use_one_blas_thread();
  const int size = factors_.rows();
  if (LuRoutines<Scalar>::factorise(LAPACK_COL_MAJOR, size, size, factors_.data(), stride_for(size),
                                    pivots_.data()) != 0)
    throw Error("a linear system of {} unknowns is singular", size);
}

template <class Scalar>
typename Lu<Scalar>::Matrix Lu<Scalar>::solve(Matrix right_sides) const {
  const int size = factors_.rows();
  check_right_sides(right_sides.rows(), size);
  LuRoutines<Scalar>::solve(LAPACK_COL_MAJOR, 'N', size, right_sides.cols(), factors_.data(),
                            stride_for(size), pivots_.data(), right_sides.data(), stride_for(size));
  return right_sides;
}

template class Lu<double>;
template class Lu<Complex>;

std::optional<Cholesky> Cholesky::of(RealRows symmetric, double ridge) {
  stop_if_asked();
  use_one_blas_thread();
  symmetric.diagonal().array() += ridge;
  const int size = symmetric.rows();
  if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, upper_by_rows, size, symmetric.data(), stride_for(size)) != 0)
    return std::nullopt;
  return Cholesky(std::move(symmetric));
}

Eigen::MatrixXd Cholesky::solve(Eigen::MatrixXd right_sides) const {
  solve_in_place(right_sides.data(), right_sides.rows(), right_sides.cols());
  return right_sides;
}

RealRows Cholesky::solve_rows(RealRows right_sides) const {
  solve_in_place(right_sides.data(), right_sides.cols(), right_sides.rows());
  return right_sides;
}

void Cholesky::solve_in_place(double* right_sides, Eigen::Index length, Eigen::Index count) const {
  const int size = factor_.rows();
  check_right_sides(length, size);
  if (count > 1) {
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, upper_by_rows, size, count, factor_.data(), stride_for(size),
                        right_sides, stride_for(size));
  } else if (count == 1) {
    // The blocked solve would spend longer on copying the factor than on one right side.
    for (const CBLAS_TRANSPOSE form : {CblasTrans, CblasNoTrans})
      cblas_dtrsv(CblasRowMajor, CblasUpper, form, CblasNonUnit, size, factor_.data(), stride_for(size),
                  right_sides, 1);
  }
}

SymmetricEigenpairs symmetric_eigenpairs(RealRows symmetric, std::optional<Eigen::Index> largest) {
  stop_if_asked();
  use_one_blas_thread();
  const int size = symmetric.rows();
  const int count = std::min<Eigen::Index>(largest.value_or(size), size);
  SymmetricEigenpairs pairs{Eigen::VectorXd(size), Eigen::MatrixXd(size, count)};
  std::vector<int> nonzero_ranges(2 * size);
  int found = 0;
  if (count > 0 && LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', upper_by_rows, size, symmetric.data(), size, 0,
                                  0, size - count + 1, size, 0, &found, pairs.values.data(),
                                  pairs.vectors.data(), size, nonzero_ranges.data()) != 0)
    throw Error("the eigenvalues of a {0} x {0} matrix did not converge", size);
  pairs.values.conservativeResize(found);
  pairs.vectors.conservativeResize(size, found);
  return pairs;
}

SingularValues singular_values(Eigen::MatrixXd matrix) {
  use_one_blas_thread();
  const int rows = matrix.rows();
  const int columns = matrix.cols();
  const int count = std::min(rows, columns);
  SingularValues result{Eigen::MatrixXd(rows, count), Eigen::VectorXd(count),
                        Eigen::MatrixXd(count, columns)};
  if (count > 0 &&
      LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', rows, columns, matrix.data(), rows, result.values.data(),
                     result.left.data(), rows, result.right.data(), count) != 0)
    throw Error("a singular value decomposition of {} by {} failed", rows, columns);
  result.right.transposeInPlace();
  return result;
}

Eigen::MatrixXd orthonormalised(Eigen::MatrixXd columns) {
  use_one_blas_thread();
  Eigen::VectorXd reflectors(columns.cols());
  const int rows = columns.rows();
  const int count = columns.cols();
  if (LAPACKE_dgeqrf(LAPACK_COL_MAJOR, rows, count, columns.data(), rows, reflectors.data()) != 0 ||
      LAPACKE_dorgqr(LAPACK_COL_MAJOR, rows, count, count, columns.data(), rows, reflectors.data()) != 0)
    throw Error("a QR factorisation of {} by {} failed", rows, count);
  return columns;
}

}  // namespace foucault
