#pragma once

#include <cblas.h>

#include <Eigen/Core>

#include "foucault/support/numbers.h"

namespace foucault::section {

// Row-major, so that all the right-hand sides of one unknown lie together. The products go to the BLAS,
// which picks the processor's widest vectors at run time.
using RealRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using ComplexRows = Eigen::Matrix<Complex, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// product = left · right, for the rows of `columns` numbers each that start at the two pointers.
inline void multiply(const RealRows& left, const Complex* right, Eigen::Index columns, Complex* product) {
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, left.rows(), 2 * columns, left.cols(), 1,
              left.data(), left.cols(), reinterpret_cast<const double*>(right), 2 * columns, 0,
              reinterpret_cast<double*>(product), 2 * columns);
}

/// leftᵀ · right, without conjugation.
inline ComplexRows transposed_product(const ComplexRows& left, const ComplexRows& right) {
  const Complex one = 1;
  const Complex zero = 0;
  ComplexRows product(left.cols(), right.cols());
  cblas_zgemm(CblasRowMajor, CblasTrans, CblasNoTrans, left.cols(), right.cols(), left.rows(), &one,
              left.data(), left.cols(), right.data(), right.cols(), &zero, product.data(), right.cols());
  return product;
}

/// product = rowsᵀ · rows.
inline void gram_matrix(const RealRows& rows, RealRows& product) {
  product.resize(rows.cols(), rows.cols());
  cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, rows.cols(), rows.cols(), rows.rows(), 1, rows.data(),
              rows.cols(), rows.data(), rows.cols(), 0, product.data(), rows.cols());
}

}  // namespace foucault::section
