#pragma once

#include <array>
#include <map>
#include <vector>

#include "foucault/fem/solid/mesh/outline.h"

namespace foucault::solid {

/// Quadrilaterals that fill the plan's domain, side to side.
struct PlanMesh {
  /// A coarse cell: the Coons patch between four paths, anticlockwise.
  struct Patch {
    std::array<Path, 4> sides;

    /// For a point of the unit square.
    [[nodiscard]] Point at(Point local) const;
  };
  /// A straight-sided part of a patch's unit square, so that thin layers bend with an arc.
  struct Cell {
    std::array<int, 4> vertices;  ///< Anticlockwise.
    int patch = 0;
    std::array<Point, 4> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

    [[nodiscard]] Point in_patch(Point local) const;
  };

  std::vector<Point> vertices;
  std::vector<Patch> patches;
  std::vector<Cell> cells;
  /// For the sides along walls, by their two vertices in rising order: the thinnest layer that they need.
  std::map<std::pair<int, int>, double> walls;
  double rounding = 0;

  /// For a point of the cell's unit square.
  [[nodiscard]] Point at(const Cell& cell, Point local) const {
    return patches[cell.patch].at(cell.in_patch(local));
  }
};

/// Cells of the wanted size, with layers along the walls and rings round the corners.
PlanMesh mesh_plan(const Scene& scene, const Sizes& sizes);

}  // namespace foucault::solid
