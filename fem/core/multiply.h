#pragma once

#include <cblas.h>

#include <algorithm>
#include <type_traits>

#include "foucault/support/numbers.h"

namespace foucault {

/// product = left · right + kept · product, on Eigen's matrices, their blocks and their transposes.
///
/// The BLAS picks the processor's widest vectors at run time, which Eigen's own products cannot. With one
/// real factor, the complex one must be stored as the product is: on the left by columns, on the right by
/// rows.
template <class Left, class Right, class Product>
void multiply(const Left& left, const Right& right, Product&& product, double kept = 0) {
  using Result = std::remove_reference_t<Product>;
  constexpr bool by_rows = Result::IsRowMajor;
  constexpr CBLAS_ORDER order = by_rows ? CblasRowMajor : CblasColMajor;
  constexpr CBLAS_TRANSPOSE left_form = bool{Left::IsRowMajor} == by_rows ? CblasNoTrans : CblasTrans;
  constexpr CBLAS_TRANSPOSE right_form = bool{Right::IsRowMajor} == by_rows ? CblasNoTrans : CblasTrans;
  constexpr int left_parts = std::is_same_v<typename Left::Scalar, Complex> ? 2 : 1;
  constexpr int right_parts = std::is_same_v<typename Right::Scalar, Complex> ? 2 : 1;
  // The BLAS wants a stride of at least 1 even of an empty matrix.
  const auto stride = [](const auto& matrix) { return std::max<int>(matrix.outerStride(), 1); };

  if constexpr (left_parts == 2 && right_parts == 2) {
    const Complex one = 1;
    const Complex complex_kept = kept;
    cblas_zgemm(order, left_form, right_form, left.rows(), right.cols(), left.cols(), &one, left.data(),
                stride(left), right.data(), stride(right), &complex_kept, product.data(), stride(product));
  } else {
    // A run of complex numbers is a real one of twice the length.
    static_assert(left_parts == 1 || (!by_rows && left_form == CblasNoTrans));
    static_assert(right_parts == 1 || (by_rows && right_form == CblasNoTrans));
    cblas_dgemm(order, left_form, right_form, left_parts * left.rows(), right_parts * right.cols(),
                left.cols(), 1, reinterpret_cast<const double*>(left.data()), left_parts * stride(left),
                reinterpret_cast<const double*>(right.data()), right_parts * stride(right), kept,
                reinterpret_cast<double*>(product.data()), left_parts * right_parts * stride(product));
  }
}

}  // namespace foucault
