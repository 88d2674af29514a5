#include "foucault/fem/solid/system/prism_map.h"

namespace foucault::solid {

LevelSurfaces level_surfaces(const PlanElements& plan, const Stack& stack) {
  LevelSurfaces all;
  for (const PlanElements::Cell& cell : plan.cells) {
    auto& levels = all.emplace_back(stack.slabs().size() + 1, LevelSurface(cell.supports.size(), 5));
    for (Eigen::Index support = 0; support < std::ssize(cell.supports); ++support) {
      auto level = levels.begin();
      for (const auto& [place, depth, bow] : stack.levels_at(cell.supports[support]))
        (level++)->row(support) << place.real(), place.imag(), depth, bow.real(), bow.imag();
    }
  }
  return all;
}

PrismMap::PrismMap(const LevelSurface& upper, const LevelSurface& lower, const Eigen::MatrixXd& shape,
                   const Eigen::MatrixXd& first_slope, const Eigen::MatrixXd& second_slope, double bore)
    : bore_(bore), least_thickness_((lower - upper).col(2).minCoeff() / 2) {
  const auto jet_of = [&](const Jet::value_type& values) -> Jet {
    // Taken from one support, so that a flat level has no slope at all, however thin the cell.
    const Jet::value_type change = values.rowwise() - values.row(0);
    return {shape * values, first_slope * change, second_slope * change};
  };
  upper_ = jet_of(upper.leftCols<3>());
  span_ = jet_of((lower - upper).leftCols<3>());
  if (upper.rightCols<2>().isZero(0)) return;
  Jet::value_type bow = Jet::value_type::Zero(upper.rows(), 3);
  bow.leftCols<2>() = 4 * upper.rightCols<2>();
  bow_ = jet_of(bow);
}

Eigen::Vector3d PrismMap::along_column(int derivative, Eigen::Index point, double zeta) const {
  Eigen::Vector3d sum = upper_[derivative].row(point) + zeta * span_[derivative].row(point);
  if (bow_[0].size() > 0) sum += zeta * (1 - zeta) * bow_[derivative].row(point);
  return sum;
}

Eigen::Matrix3d PrismMap::jacobian(Eigen::Index point, double zeta) const {
  Eigen::Matrix3d by_columns;
  by_columns << along_column(1, point, zeta), along_column(2, point, zeta), span_[0].row(point).transpose();
  if (bow_[0].size() > 0) by_columns.col(2) += (1 - 2 * zeta) * bow_[0].row(point);
  // Between its supports, a slab that runs out may swing through 0.
  by_columns(2, 2) = std::max(by_columns(2, 2), least_thickness_);
  if (bore_ > 0) by_columns.row(1) *= 1 + position(point, zeta)[2] / bore_;
  return by_columns;
}

}  // namespace foucault::solid
