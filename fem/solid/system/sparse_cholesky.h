#pragma once

#include <Eigen/Core>
#include <memory>

#include "foucault/fem/solid/system/assembly.h"

namespace foucault::solid {

/// CHOLMOD's supernodal factorisation of a positive definite matrix, in the order of its rows.
class SparseCholesky {
 public:
  /// Refuses one whose factor would take more than `most_bytes`.
  SparseCholesky(LowerTriangle matrix, double most_bytes);
  ~SparseCholesky();

  [[nodiscard]] std::size_t size() const { return unknowns_.size(); }
  /// Columns are over all unknowns of the space; those that the matrix lacks are neither read nor written.
  void solve(const Eigen::MatrixXcd& loads, Eigen::MatrixXcd& fields) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
  std::vector<int> unknowns_;
};

}  // namespace foucault::solid
