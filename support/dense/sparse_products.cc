#include "foucault/support/dense/sparse_products.h"

#include <algorithm>
#include <cassert>

#include "foucault/support/vector_clones.h"

namespace foucault {
namespace {

/// Its sums by a real and by an imaginary factor fill sixteen 256-bit registers.
constexpr int strip_rows = 16;
using Strip = Eigen::Matrix<Complex, strip_rows, Eigen::Dynamic>;

/// The BLAS has no sparse product, and Eigen's is built for the oldest processor. A column of this one stays
/// in the vector registers while it is summed.
FOUCAULT_VECTOR_CLONES void multiply_strip(const Strip& left, const ComplexSparse& right, Strip& product) {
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

Eigen::MatrixXcd times(const Eigen::MatrixXcd& left, const ComplexSparse& right) {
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

Eigen::MatrixXcd transposed_times(const ComplexSparse& left, const Eigen::MatrixXcd& right) {
  return times(right.transpose(), left).transpose();
}

}  // namespace foucault
