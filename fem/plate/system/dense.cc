#include "foucault/fem/plate/system/dense.h"

#include <cassert>

#include "foucault/fem/core/multiply.h"
#include "foucault/support/error.h"

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

namespace foucault::plate {
namespace {

template <class Result, class Left, class Right>
Result product_of(const Left& left, const Right& right) {
  Result result(left.rows(), right.cols());
  multiply(left, right, result);
  return result;
}

constexpr int strip_rows = 16;
using Strip = Eigen::Matrix<Complex, strip_rows, Eigen::Dynamic>;

/// The BLAS has no sparse product, and Eigen's is built for the oldest processor. A column of this one stays
/// in the vector registers while it is summed.
[[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]] void multiply_strip(
    const Strip& left, const SparseMatrix& right, Strip& product) {
  for (Eigen::Index column = 0; column < right.cols(); ++column) {
    double by_real[2 * strip_rows] = {};
    double by_imaginary[2 * strip_rows] = {};
    for (int entry = right.outerIndexPtr()[column]; entry < right.outerIndexPtr()[column + 1]; ++entry) {
      const auto* parts =
          reinterpret_cast<const double*>(left.data() + strip_rows * right.innerIndexPtr()[entry]);
      const Complex factor = right.valuePtr()[entry];
#pragma GCC unroll 32
      for (int i = 0; i < 2 * strip_rows; ++i) {
        by_real[i] += factor.real() * parts[i];
        by_imaginary[i] += factor.imag() * parts[i];
      }
    }
    for (int i = 0; i < strip_rows; ++i)
      product(i, column) = {by_real[2 * i] - by_imaginary[2 * i + 1],
                            by_real[2 * i + 1] + by_imaginary[2 * i]};
  }
}

}  // namespace

Eigen::MatrixXd times(const RealView& left, const RealView& right) {
  return product_of<Eigen::MatrixXd>(left, right);
}

Eigen::MatrixXcd times(const ComplexView& left, const RealView& right) {
  return product_of<Eigen::MatrixXcd>(left, right);
}

Eigen::MatrixXcd times(const ComplexView& left, const ComplexView& right) {
  return product_of<Eigen::MatrixXcd>(left, right);
}

Eigen::MatrixXcd times(const ComplexView& left, const SparseMatrix& right) {
  assert(right.isCompressed());
  Eigen::MatrixXcd result(left.rows(), right.cols());
  Strip strip = Strip::Zero(strip_rows, left.cols());
  Strip product(strip_rows, right.cols());
  for (Eigen::Index first = 0; first < left.rows(); first += strip_rows) {
    const Eigen::Index rows = std::min<Eigen::Index>(strip_rows, left.rows() - first);
    strip.topRows(rows) = left.middleRows(first, rows);
    multiply_strip(strip, right, product);
    result.middleRows(first, rows) = product.topRows(rows);
  }
  return result;
}

Eigen::MatrixXcd transposed_times(const SparseMatrix& left, const Eigen::MatrixXcd& right) {
  return times(right.transpose(), left).transpose();
}

Eigen::MatrixXd orthonormalised(Eigen::MatrixXd columns) {
  Eigen::VectorXd reflectors(columns.cols());
  const int rows = columns.rows();
  const int count = columns.cols();
  if (LAPACKE_dgeqrf(LAPACK_COL_MAJOR, rows, count, columns.data(), rows, reflectors.data()) != 0 ||
      LAPACKE_dorgqr(LAPACK_COL_MAJOR, rows, count, count, columns.data(), rows, reflectors.data()) != 0)
    throw Error("a QR factorisation of {} by {} failed", rows, count);
  return columns;
}

SingularValues singular_values(Eigen::MatrixXd matrix) {
  const int rows = matrix.rows();
  const int count = matrix.cols();
  SingularValues result{Eigen::MatrixXd(rows, count), Eigen::VectorXd(count), Eigen::MatrixXd(count, count)};
  if (count > 0 &&
      LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'S', rows, count, matrix.data(), rows, result.values.data(),
                     result.left.data(), rows, result.right.data(), count) != 0)
    throw Error("a singular value decomposition of {} by {} failed", rows, count);
  result.right.transposeInPlace();
  return result;
}

DenseLu::DenseLu(Eigen::MatrixXcd matrix) : factors_(std::move(matrix)), pivots_(factors_.rows()) {
  if (LAPACKE_zgetrf_work(LAPACK_COL_MAJOR, factors_.rows(), factors_.rows(), factors_.data(), stride(),
                          pivots_.data()) != 0)
    throw Error("a linear system of {} unknowns is singular", factors_.rows());
}

Eigen::MatrixXcd DenseLu::solve(Eigen::MatrixXcd right_sides) const {
  LAPACKE_zgetrs_work(LAPACK_COL_MAJOR, 'N', factors_.rows(), right_sides.cols(), factors_.data(), stride(),
                      pivots_.data(), right_sides.data(), stride());
  return right_sides;
}

}  // namespace foucault::plate
