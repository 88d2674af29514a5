#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include "foucault/support/numbers.h"

// Products of a dense matrix and a compressed sparse one. Nothing is conjugated.
namespace foucault {

using ComplexSparse = Eigen::SparseMatrix<Complex>;

/// left · right
Eigen::MatrixXcd times(const Eigen::MatrixXcd& left, const ComplexSparse& right);
/// leftᵀ · right
Eigen::MatrixXcd transposed_times(const ComplexSparse& left, const Eigen::MatrixXcd& right);

}  // namespace foucault
