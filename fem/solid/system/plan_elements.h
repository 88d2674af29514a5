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

  /// Which of them a function belongs to.
  struct Home {
    int entity = 0;
    int rank = 0;  ///< Among that entity's functions of its kind.
  };

  /// Matrices are over (point, function).
  struct Cell {
    std::array<int, entities_per_cell> entities{};
    Eigen::VectorXd weights;
    Eigen::MatrixXd edge_x, edge_z, edge_curl;
    Eigen::MatrixXd node, node_x, node_z;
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

  std::vector<Cell> cells;
  std::vector<Home> edge_homes;
  std::vector<Home> node_homes;
  std::vector<bool> is_on_boundary;  ///< For each entity.
  Eigen::MatrixXd shape;             ///< The Lagrange element at the points.
  Eigen::RowVectorXd shape_at_centre;
  Interpolation interpolation;
};

}  // namespace foucault::solid
