#include "foucault/fem/solid/system/prism_map.h"

namespace foucault::solid {

LevelSurfaces level_surfaces(const PlanElements& plan, const Stack& stack) {
  LevelSurfaces all;
  for (const PlanElements::Cell& cell : plan.cells) {
    auto& levels = all.emplace_back(stack.slabs().size() + 1, LevelSurface(cell.supports.size(), 3));
    for (Eigen::Index support = 0; support < std::ssize(cell.supports); ++support) {
      auto level = levels.begin();
      for (const auto& [place, depth] : stack.levels_at(cell.supports[support]))
        (level++)->row(support) << place.real(), place.imag(), depth;
    }
  }
  return all;
}

PrismMap::PrismMap(const LevelSurface& upper, const LevelSurface& lower, const Eigen::MatrixXd& shape,
                   const Eigen::MatrixXd& first_slope, const Eigen::MatrixXd& second_slope, double bore)
    : bore_(bore), least_thickness_((lower - upper).col(2).minCoeff() / 2) {
  const LevelSurface span = lower - upper;
  // Taken from one support, so that a flat level has no slope at all, however thin the cell.
  const LevelSurface upper_change = upper.rowwise() - upper.row(0);
  const LevelSurface span_change = span.rowwise() - span.row(0);
  upper_ = {shape * upper, first_slope * upper_change, second_slope * upper_change};
  span_ = {shape * span, first_slope * span_change, second_slope * span_change};
}

Eigen::Matrix3d PrismMap::jacobian(Eigen::Index point, double zeta) const {
  Eigen::Matrix3d by_columns;
  for (int direction = 0; direction < 2; ++direction)
    by_columns.col(direction) =
        (upper_[direction + 1].row(point) + zeta * span_[direction + 1].row(point)).transpose();
  by_columns.col(2) = span_[0].row(point).transpose();
  // Between its supports, a slab that runs out may swing through 0.
  by_columns(2, 2) = std::max(by_columns(2, 2), least_thickness_);
  if (bore_ > 0) by_columns.row(1) *= 1 + position(point, zeta)[2] / bore_;
  return by_columns;
}

}  // namespace foucault::solid
