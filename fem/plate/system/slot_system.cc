#include "foucault/fem/plate/system/slot_system.h"

#include <algorithm>

#include "foucault/fem/plate/system/box_operator.h"
#include "foucault/fem/plate/system/plate_inverse.h"
#include "foucault/support/error.h"

namespace foucault::plate {
namespace {

ComplexSparse contrast_of(const SlotGrid& grid, const Frequency& frequency) {
  Eigen::MatrixXcd contrast = Eigen::MatrixXcd::Zero(grid.unknowns().size(), grid.unknowns().size());
  for (const SlotLayout::Box& box : grid.layout().boxes)
    BoxOperator(grid, box).add_contrast({box.fill, frequency},
                                        {grid.layout().hosts[box.segments[down]], frequency}, contrast);
  ComplexSparse sparse(contrast.rows(), contrast.cols());
  for (Eigen::Index column = 0; column < contrast.cols(); ++column) {
    sparse.startVec(column);
    for (Eigen::Index row = 0; row < contrast.rows(); ++row)
      if (contrast(row, column) != 0.0) sparse.insertBack(row, column) = contrast(row, column);
  }
  sparse.finalize();
  return sparse;
}

Eigen::MatrixXcd plus_identity(Eigen::MatrixXcd matrix) {
  matrix.diagonal().array() += 1;
  return matrix;
}

/// In a magnetic plate at low frequency the contrast's curl terms dwarf the eddy terms, and their rounding
/// shows in the residual as a gradient, which no reading sees. Elsewhere this is 1e-8.
double allowed_residual(const Eigen::MatrixXcd& inverse, const ComplexSparse& contrast) {
  const double rounding = 1e-14 * inverse.diagonal().cwiseAbs().maxCoeff() *
                          Eigen::VectorXcd(contrast.diagonal()).cwiseAbs().maxCoeff();
  return std::clamp(rounding, 1e-8, 1e-4);
}

}  // namespace

SlotSystem::SlotSystem(const SlotGrid& grid, const Frequency& frequency)
    : contrast_(contrast_of(grid, frequency)),
      gauge_(grid, contrast_),
      gauged_contrast_(contrast_ + gauge_.penalty()),
      inverse_(plate_inverse(grid, frequency)),
      factors_(plus_identity(times(inverse_, gauged_contrast_))),
      allowed_residual_(allowed_residual(inverse_, contrast_)) {}

SlotSystem::Solution SlotSystem::solve(const Eigen::MatrixXcd& incident) const {
  const Eigen::MatrixXcd right_sides = gauge_.without_gradients(incident);
  Eigen::MatrixXcd total = factors_.solve(right_sides);
  // Both contrasts are symmetric.
  check_residuals(total + times(inverse_, transposed_times(gauged_contrast_, total)) - right_sides, incident,
                  allowed_residual_);
  total = gauge_.without_gradients(std::move(total));
  return {total, transposed_times(contrast_, total)};
}

void check_residuals(const Eigen::MatrixXcd& residuals, const Eigen::MatrixXcd& right_sides, double allowed) {
  for (Eigen::Index i = 0; i < residuals.cols(); ++i)
    if (!(residuals.col(i).norm() <= allowed * right_sides.col(i).norm()))
      throw Error("the linear solve for a slot left a residual of {:.1e}, above {:.0e}",
                  residuals.col(i).norm() / right_sides.col(i).norm(), allowed);
}

}  // namespace foucault::plate
