#include "foucault/support/dense/products.h"

#include <cblas.h>

#include <algorithm>

#include "foucault/support/blas.h"
#include "foucault/support/error.h"

namespace foucault {
namespace blas {
namespace {

template <class Scalar>
void general_product(Operand<const Scalar> left, Operand<const Scalar> right, Operand<Scalar> product,
                     double kept) {
  if (left.cols != right.rows)
    throw InputError("{} numbers were given where {} belong", left.cols, right.rows);
  if (product.rows != left.rows || product.cols != right.cols)
    throw Error("a product of {} by {} does not fit {} by {}", left.rows, right.cols, product.rows,
                product.cols);
  if (product.rows == 0 || product.cols == 0) return;
  use_one_blas_thread();
  const CBLAS_ORDER order = product.by_rows ? CblasRowMajor : CblasColMajor;
  const auto form = [&](const auto& factor) {
    return factor.by_rows == product.by_rows ? CblasNoTrans : CblasTrans;
  };
  // The BLAS wants a stride of at least 1 even of an empty matrix.
  const auto stride = [](const auto& matrix) { return std::max<int>(matrix.stride, 1); };
  if constexpr (std::is_same_v<Scalar, double>) {
    cblas_dgemm(order, form(left), form(right), left.rows, right.cols, left.cols, 1, left.data, stride(left),
                right.data, stride(right), kept, product.data, stride(product));
  } else {
    const Complex one = 1;
    const Complex complex_kept = kept;
    // For one column, the copying that precedes a product of matrices would take longer than the product.
    if (right.cols == 1 && left.cols > 0) {
      const auto step = [&](const auto& column) { return column.by_rows ? stride(column) : 1; };
      return cblas_zgemv(left.by_rows ? CblasRowMajor : CblasColMajor, CblasNoTrans, left.rows, left.cols,
                         &one, left.data, stride(left), right.data, step(right), &complex_kept, product.data,
                         step(product));
    }
    cblas_zgemm(order, form(left), form(right), left.rows, right.cols, left.cols, &one, left.data,
                stride(left), right.data, stride(right), &complex_kept, product.data, stride(product));
  }
}

/// With each number's two parts side by side, in the direction in which it is stored.
template <class Real, class Scalar>
Operand<Real> as_real(Operand<Scalar> matrix) {
  return {reinterpret_cast<Real*>(matrix.data), matrix.rows * (matrix.by_rows ? 1 : 2),
          matrix.cols * (matrix.by_rows ? 2 : 1), 2 * matrix.stride, matrix.by_rows};
}

}  // namespace

void gemm(Operand<const double> left, Operand<const double> right, Operand<double> product, double kept) {
  general_product(left, right, product, kept);
}

void gemm(Operand<const Complex> left, Operand<const Complex> right, Operand<Complex> product, double kept) {
  general_product(left, right, product, kept);
}

void gemm(Operand<const Complex> left, Operand<const double> right, Operand<Complex> product, double kept) {
  general_product(as_real<const double>(left), right, as_real<double>(product), kept);
}

void gemm(Operand<const double> left, Operand<const Complex> right, Operand<Complex> product, double kept) {
  general_product(left, as_real<const double>(right), as_real<double>(product), kept);
}

}  // namespace blas

namespace {

RealRows symmetric_product(const Eigen::Ref<const RealRows>& a, bool of_columns) {
  const Eigen::Index size = of_columns ? a.cols() : a.rows();
  RealRows result = RealRows::Zero(size, size);
  if (a.size() == 0) return result;
  use_one_blas_thread();
  cblas_dsyrk(CblasRowMajor, CblasUpper, of_columns ? CblasTrans : CblasNoTrans, size, a.size() / size, 1,
              a.data(), a.outerStride(), 1, result.data(), size);
  return result;
}

}  // namespace

RealRows column_products(const Eigen::Ref<const RealRows>& a) { return symmetric_product(a, true); }
RealRows row_products(const Eigen::Ref<const RealRows>& a) { return symmetric_product(a, false); }

void add_column_products(const FloatRows& a, FloatRows& sum) {
  use_one_blas_thread();
  cblas_ssyrk(CblasRowMajor, CblasUpper, CblasTrans, a.cols(), a.rows(), 1, a.data(), a.cols(), 1, sum.data(),
              sum.cols());
}

}  // namespace foucault
