#pragma once

#include <optional>

#include "foucault/fem/solid/system/sparse_cholesky.h"

namespace foucault::solid {

/// 1/μr and sμ0σ.
Factors factors_of(const Material& material, const Frequency& frequency);

/// The system K + jM of one stage, where K and M are real and semidefinite.
///
/// The real K + M is factorised, at a quarter of the work and half the memory. Against that, the eigenvalues
/// of K + jM lie on the line from 1 to j whatever the mesh and the materials, so Chebyshev's iteration gains
/// a factor of 2.4 in each step, and of 5.8 in the quadratic form that the readings are. A complex frequency
/// has s / |s| in place of j, and gains cot(arg s / 4).
class EddySystem {
 public:
  EddySystem(const WeakForm& form, const Assembler& assembler, Stage stage, const Frequency& frequency);

  struct Solution {
    Eigen::MatrixXcd fields;
    Eigen::MatrixXcd inverse_form;  ///< loadsᵀ · system⁻¹ · loads
    int steps = 0;
  };
  /// Whether to stop, given the steps so far, the inverse form's diagonal and a bound on the form's error.
  using IsDone = std::function<bool(int steps, const Eigen::VectorXcd& diagonal, double error)>;

  [[nodiscard]] Solution solve(const Eigen::MatrixXcd& loads, const IsDone& is_done) const;
  [[nodiscard]] std::size_t size() const { return cholesky_.size(); }

 private:
  const WeakForm& form_;
  Stage stage_;
  Frequency frequency_;
  SparseCholesky cholesky_;
};

}  // namespace foucault::solid
