#pragma once

#include <Eigen/Core>

#include "foucault/fem/core/multiply.h"

namespace foucault::section {

// Row-major, so that all the right-hand sides of one unknown lie together.
using RealRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using ComplexRows = Eigen::Matrix<Complex, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// leftᵀ · right, without conjugation.
template <class Rows>
Rows transposed_product(const Rows& left, const Rows& right) {
  Rows product(left.cols(), right.cols());
  multiply(left.transpose(), right, product);
  return product;
}

}  // namespace foucault::section
