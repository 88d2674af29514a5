#pragma once

#include <array>
#include <vector>

#include "foucault/fem/section/mesh/coarse_mesh.h"

namespace foucault::section {

/// The coarse mesh with its corners and skins resolved. Its cells are straight; those whose parent has an arc
/// are bent with it by CellMap.
struct Mesh {
  /// Relative to a coarse point, as the cells at a corner can be smaller than its coordinates' last digit.
  struct Vertex {
    int anchor = 0;
    Point offset;
  };
  /// How a vertex was made, so that it can follow when the coarse points move.
  struct Cut {
    int from = 0;
    int to = 0;
    double fraction = 0;
  };
  struct Cell {
    std::array<int, 3> vertices{};
    int parent = 0;
  };

  CoarseMesh coarse;
  std::vector<Cut> cuts;
  std::vector<Vertex> vertices;  ///< The coarse points, then one for each cut.
  std::vector<Cell> cells;

  [[nodiscard]] Point position(int vertex) const {
    return coarse.outline.points[vertices[vertex].anchor] + vertices[vertex].offset;
  }
  [[nodiscard]] Point vector(int from, int to) const {
    return coarse.outline.points[vertices[to].anchor] - coarse.outline.points[vertices[from].anchor] +
           (vertices[to].offset - vertices[from].offset);
  }
  [[nodiscard]] Vertex vertex_at(const Cut& cut) const {
    return {vertices[cut.from].anchor, vertices[cut.from].offset + cut.fraction * vector(cut.from, cut.to)};
  }
  [[nodiscard]] const Region& region(const Cell& cell) const {
    return coarse.regions[coarse.triangles[cell.parent].region];
  }
};

Mesh make_mesh(const Problem& problem, const MeshPlan& plan);

/// Throws Error if its system would take too much memory.
void check_unknowns(const Mesh& mesh, const MeshPlan& plan);

}  // namespace foucault::section
