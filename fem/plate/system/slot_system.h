#pragma once

#include <Eigen/Core>

#include "foucault/fem/plate/grid/slot_grid.h"
#include "foucault/fem/plate/system/gauge.h"

namespace foucault::plate {

/// The flawed plate in one symmetry class, reduced to the faces of the slots' boxes.
///
/// With K the sound plate's matrix and C the slots' contrast, the scattered field s obeys
/// (K + C) s = -C incident. On the faces, the total field t then obeys (1 + K⁻¹ C) t = incident: a
/// discrete Lippmann-Schwinger equation.
class SlotSystem {
 public:
  SlotSystem(const SlotGrid& grid, const Frequency& frequency);

  struct Solution {
    Eigen::MatrixXcd total;
    /// C t. By reciprocity, its product with a receiver's incident field is -μ0 times that one's change of
    /// flux.
    Eigen::MatrixXcd loads;
  };

  /// Solves for each column, and checks the residuals.
  [[nodiscard]] Solution solve(const Eigen::MatrixXcd& incident) const;

 private:
  ComplexSparse contrast_;
  Gauge gauge_;
  ComplexSparse gauged_contrast_;
  Eigen::MatrixXcd inverse_;
  Lu<Complex> factors_;
  double allowed_residual_;
};

/// Throws Error unless each column of `residuals` is at most `allowed` times that of `right_sides`.
void check_residuals(const Eigen::MatrixXcd& residuals, const Eigen::MatrixXcd& right_sides, double allowed);

}  // namespace foucault::plate
