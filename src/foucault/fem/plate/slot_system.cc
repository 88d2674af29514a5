#include "foucault/fem/plate/slot_system.h"

#include <algorithm>

#include "foucault/fem/plate/contrast.h"
#include "foucault/fem/plate/plate_inverse.h"
#include "foucault/support/error.h"

namespace foucault::plate {
namespace {

Eigen::MatrixXcd plus_identity(Eigen::MatrixXcd matrix) {
  matrix.diagonal().array() += 1;
  return matrix;
}

/// In a magnetic plate at low frequency the contrast's curl terms dwarf the eddy terms, and their rounding
/// shows in the residual as a gradient, which no reading sees. Elsewhere this is 1e-8.
double allowed_residual(const Eigen::MatrixXcd& inverse, const Eigen::MatrixXcd& contrast) {
  const double rounding =
      1e-14 * inverse.diagonal().cwiseAbs().maxCoeff() * contrast.diagonal().cwiseAbs().maxCoeff();
  return std::clamp(rounding, 1e-8, 1e-4);
}

}  // namespace

SlotSystem::SlotSystem(const SlotGrid& grid, double frequency_hz)
    : inverse_(plate_inverse(grid, frequency_hz)),
      contrast_(slot_contrast(grid, frequency_hz)),
      factors_(plus_identity(times(inverse_, contrast_))),
      allowed_residual_(allowed_residual(inverse_, contrast_)) {}

SlotSystem::Solution SlotSystem::solve(const Eigen::MatrixXcd& incident) const {
  Solution solution{factors_.solve(incident)};
  solution.loads = times(contrast_, solution.total);
  check_residuals(solution.total + times(inverse_, solution.loads) - incident, incident, allowed_residual_);
  return solution;
}

void check_residuals(const Eigen::MatrixXcd& residuals, const Eigen::MatrixXcd& right_sides, double allowed) {
  for (Eigen::Index i = 0; i < residuals.cols(); ++i)
    if (!(residuals.col(i).norm() <= allowed * right_sides.col(i).norm()))
      throw Error("the linear solve for a slot left a residual of {:.1e}, above {:.0e}",
                  residuals.col(i).norm() / right_sides.col(i).norm(), allowed);
}

}  // namespace foucault::plate
