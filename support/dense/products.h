#pragma once

#include <Eigen/Core>
#include <type_traits>

#include "foucault/support/numbers.h"

// Products of Eigen's real and complex matrices by OpenBLAS, which picks the processor's widest vectors at
// run time, as Eigen's own products cannot. Each runs on one thread, so that results do not depend on the
// number of threads.
//
// Blocks and transposes are used in place; any other expression is evaluated first. Nothing is conjugated.
// Factors that do not fit each other are an InputError, as they may come from a damaged file.
namespace foucault {

template <class Scalar, bool by_rows>
using DenseMatrix =
    Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, by_rows ? Eigen::RowMajor : Eigen::ColMajor>;
using RealRows = DenseMatrix<double, true>;
using ComplexRows = DenseMatrix<Complex, true>;
using FloatRows = DenseMatrix<float, true>;

namespace blas {

/// A matrix as the BLAS takes it.
template <class Scalar>
struct Operand {
  Scalar* data;
  Eigen::Index rows;
  Eigen::Index cols;
  Eigen::Index stride;
  bool by_rows;
};

template <class Matrix>
auto operand_of(Matrix& matrix) {
  static_assert(Matrix::InnerStrideAtCompileTime == 1);
  return Operand<std::remove_pointer_t<decltype(matrix.data())>>{
      matrix.data(), matrix.rows(), matrix.cols(), matrix.outerStride(), Matrix::IsRowMajor != 0};
}

void gemm(Operand<const double> left, Operand<const double> right, Operand<double> product, double kept);
void gemm(Operand<const Complex> left, Operand<const Complex> right, Operand<Complex> product, double kept);
void gemm(Operand<const Complex> left, Operand<const double> right, Operand<Complex> product, double kept);
void gemm(Operand<const double> left, Operand<const Complex> right, Operand<Complex> product, double kept);

/// A run of complex numbers is a real one of twice the length. So beside a real factor, a complex one and the
/// product must be stored by columns if it is on the left, and by rows if it is on the right.
template <class Left, class Right>
struct Storage {
  static constexpr bool left_is_complex = Eigen::NumTraits<typename Left::Scalar>::IsComplex;
  static constexpr bool right_is_complex = Eigen::NumTraits<typename Right::Scalar>::IsComplex;
  static constexpr bool is_mixed = left_is_complex != right_is_complex;
  static constexpr bool left_by_rows = Left::IsRowMajor && !(is_mixed && left_is_complex);
  static constexpr bool right_by_rows = Right::IsRowMajor || (is_mixed && right_is_complex);
  using Product = DenseMatrix<std::conditional_t<left_is_complex || right_is_complex, Complex, double>,
                              is_mixed ? right_is_complex : left_by_rows>;
};

}  // namespace blas

/// product = left · right + kept · product, into a matrix, a block or a transpose.
template <class Left, class Right, class Product>
void multiply(const Eigen::MatrixBase<Left>& left, const Eigen::MatrixBase<Right>& right, Product&& product,
              double kept = 0) {
  using Storage = blas::Storage<Left, Right>;
  static_assert(!Storage::is_mixed ||
                bool{std::remove_reference_t<Product>::IsRowMajor} == Storage::right_is_complex);
  const Eigen::Ref<const DenseMatrix<typename Left::Scalar, Storage::left_by_rows>> stored_left = left;
  const Eigen::Ref<const DenseMatrix<typename Right::Scalar, Storage::right_by_rows>> stored_right = right;
  blas::gemm(blas::operand_of(stored_left), blas::operand_of(stored_right), blas::operand_of(product), kept);
}

/// left · right. This and the next two are stored as `left` is, if both factors are real or both complex.
template <class Left, class Right>
auto times(const Eigen::MatrixBase<Left>& left, const Eigen::MatrixBase<Right>& right) {
  typename blas::Storage<Left, Right>::Product product(left.rows(), right.cols());
  multiply(left, right, product);
  return product;
}

/// leftᵀ · right
template <class Left, class Right>
auto transposed_times(const Eigen::MatrixBase<Left>& left, const Eigen::MatrixBase<Right>& right) {
  typename blas::Storage<Left, Right>::Product product(left.cols(), right.cols());
  multiply(left.transpose(), right, product);
  return product;
}

/// left · rightᵀ
template <class Left, class Right>
auto times_transposed(const Eigen::MatrixBase<Left>& left, const Eigen::MatrixBase<Right>& right) {
  return times(left, right.transpose());
}

// Of a symmetric product only the upper triangle is written.

/// aᵀ a
RealRows column_products(const Eigen::Ref<const RealRows>& a);
/// a aᵀ
RealRows row_products(const Eigen::Ref<const RealRows>& a);
/// sum += aᵀ a, in single precision at twice the speed.
void add_column_products(const FloatRows& a, FloatRows& sum);

}  // namespace foucault
