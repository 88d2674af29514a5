#pragma once

#include <Eigen/Core>
#include <vector>

#include "foucault/fem/solid/geometry/stack.h"
#include "foucault/fem/solid/system/plan_elements.h"

namespace foucault::solid {

/// Where a level passes over a cell's supports: x, z and depth, then its bow along x and z.
using LevelSurface = Eigen::Matrix<double, Eigen::Dynamic, 5>;

/// For each cell of the plan, each level. A prism is the columns between two of them.
using LevelSurfaces = std::vector<std::vector<LevelSurface>>;
LevelSurfaces level_surfaces(const PlanElements& plan, const Stack& stack);

/// The map of a prism at some points of its cell.
class PrismMap {
 public:
  /// The matrices give the Lagrange element and two derivatives of it at those points.
  PrismMap(const LevelSurface& upper, const LevelSurface& lower, const Eigen::MatrixXd& shape,
           const Eigen::MatrixXd& first_slope, const Eigen::MatrixXd& second_slope, double bore);

  /// x, z and depth.
  [[nodiscard]] Eigen::Vector3d position(Eigen::Index point, double zeta) const {
    return along_column(0, point, zeta);
  }
  /// True lengths along x, z and depth, by the two directions of the cell and ζ.
  [[nodiscard]] Eigen::Matrix3d jacobian(Eigen::Index point, double zeta) const;

 private:
  /// A value and its two derivatives.
  using Jet = std::array<Eigen::Matrix<double, Eigen::Dynamic, 3>, 3>;

  [[nodiscard]] Eigen::Vector3d along_column(int derivative, Eigen::Index point, double zeta) const;

  Jet upper_;
  Jet span_;  ///< From there to the lower level.
  Jet bow_;   ///< Empty where the columns are straight.
  double bore_;
  double least_thickness_;
};

}  // namespace foucault::solid
