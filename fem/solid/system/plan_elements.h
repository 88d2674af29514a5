#pragma once

#include <Eigen/Core>
#include <array>
#include <vector>

#include "foucault/fem/solid/mesh/plan_mesh.h"

namespace foucault::solid {

/// deal.II's elements on the plan, evaluated on each cell. A field's part along the plan is made of Nédélec's
/// "edge" functions, and its part in depth of the hierarchic "node" functions whose gradients lie among
/// those.
struct PlanElements {
  /// Where the functions are evaluated: for integrals, or evenly out to the cell's border, for pictures.
  enum class Points { gauss, even };

  /// A cell's vertices, its sides and its inside, which it shares with its neighbours or owns.
  static constexpr int entities_per_cell = 9;
  /// The vertices from which and to which each side runs, as deal.II numbers them.
  static constexpr std::array<std::array<int, 2>, 4> ends_of_side{{{0, 2}, {1, 3}, {0, 1}, {2, 3}}};

  /// A function of the reference cell.
  struct Mode {
    int entity = 0;
    int rank = 0;   ///< Among that entity's functions of its kind.
    int order = 1;  ///< Of the least element that has it.
    /// An edge function that, with the gradients of the node functions, the others are made of.
    bool is_rotational = false;
    std::vector<int> parents;  ///< Its entity's functions of one degree less along one direction.
  };

  /// Matrices are over (point, function), with the edge functions before the node functions.
  struct Cell {
    std::array<int, entities_per_cell> entities{};
    Eigen::VectorXd weights;
    /// Along x and along z: the edge functions, and the node functions' gradients. Then along the normal: the
    /// edge functions' curls, and the node functions.
    std::array<Eigen::MatrixXd, 3> components;
    Eigen::VectorXd edge_signs, node_signs;  ///< -1 where a function turns over across a tube's seam.

    /// The Lagrange element that carries the levels' positions: its points, and its gradients.
    std::vector<Point> supports;
    Eigen::MatrixXd shape_x, shape_z;
    Point centre;
  };

  /// The projection-based interpolation, which commutes with the curl, on the unit square.
  struct Interpolation {
    Eigen::MatrixXd shape, shape_a, shape_b;  ///< The Lagrange element and its derivatives at the samples.
    Eigen::MatrixXd edges_from_a, edges_from_b, nodes;  ///< Over (function, sample).
  };

  PlanElements(const PlanMesh& mesh, const Sizes& sizes, Points points = Points::gauss);

  [[nodiscard]] int order() const { return node_modes.back().order; }
  /// The edge function whose integral along that side is 1, and 0 along the others.
  [[nodiscard]] int lowest_on(int side) const { return side * order(); }

  std::vector<Cell> cells;
  std::vector<Mode> edge_modes;
  std::vector<Mode> node_modes;
  std::vector<bool> is_on_boundary;  ///< For each entity.
  Eigen::MatrixXd shape;             ///< The Lagrange element at the points.
  Eigen::RowVectorXd shape_at_centre;
  Interpolation interpolation;
};

}  // namespace foucault::solid
