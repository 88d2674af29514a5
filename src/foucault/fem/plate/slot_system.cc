#include "foucault/fem/plate/slot_system.h"

#include "foucault/fem/plate/contrast.h"
#include "foucault/fem/plate/plate_inverse.h"
#include "foucault/support/error.h"

namespace foucault::plate {
namespace {

Eigen::MatrixXcd plus_identity(Eigen::MatrixXcd matrix) {
  matrix.diagonal().array() += 1;
  return matrix;
}

}  // namespace

SlotSystem::SlotSystem(const SlotGrid& grid, double frequency_hz)
    : inverse_(plate_inverse(grid, frequency_hz)),
      contrast_(slot_contrast(grid, frequency_hz)),
      factors_(plus_identity(times(inverse_, contrast_))) {}

SlotSystem::Solution SlotSystem::solve(const Eigen::MatrixXcd& incident) const {
  Solution solution{factors_.solve(incident)};
  solution.loads = times(contrast_, solution.total);
  check_slot_residuals(solution.total + times(inverse_, solution.loads) - incident, incident);
  return solution;
}

void check_slot_residuals(const Eigen::MatrixXcd& residuals, const Eigen::MatrixXcd& right_sides) {
  constexpr double allowed = 1e-8;
  for (Eigen::Index i = 0; i < residuals.cols(); ++i)
    if (!(residuals.col(i).norm() <= allowed * right_sides.col(i).norm()))
      throw Error("the linear solve for a slot left a residual of {:.1e}, above {:.0e}",
                  residuals.col(i).norm() / right_sides.col(i).norm(), allowed);
}

}  // namespace foucault::plate
