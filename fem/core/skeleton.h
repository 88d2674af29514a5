#pragma once

#include <Eigen/Core>
#include <vector>

namespace foucault {

/// A few columns of a matrix, and how to mix them to get all: matrix ≈ matrix(:, columns) · mixture.
///
/// Seen from one defect, the incident fields of hundreds of probe positions span only some twenty
/// dimensions, so only that many need a solve.
struct Skeleton {
  std::vector<Eigen::Index> columns;
  Eigen::MatrixXcd mixture;
};

/// Chooses columns until the error of each column j has a norm below `allowed_errors[j]`.
Skeleton column_skeleton(Eigen::MatrixXcd samples, const Eigen::VectorXd& allowed_errors);

}  // namespace foucault
