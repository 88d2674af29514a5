#include "foucault/fem/section/system/picture_cells.h"

namespace foucault::section {

std::vector<std::size_t> visible_cells(const Mesh& mesh, const MeshPlan& plan) {
  std::vector<std::size_t> cells;
  for (std::size_t i = 0; i < mesh.cells.size(); ++i) {
    const std::array<int, 3>& vertices = mesh.cells[i].vertices;
    const bool is_near = std::ranges::all_of(vertices, [&](int vertex) {
      return length(mesh.position(vertex) - plan.centre()) < 3 * plan.near_radius();
    });
    const double size =
        length(mesh.vector(vertices[0], vertices[1])) + length(mesh.vector(vertices[0], vertices[2]));
    if (is_near && size > 1e-9 * plan.radius()) cells.push_back(i);
  }
  return cells;
}

void add_node_triangles(const ReferenceTriangle& reference, int order, std::size_t first,
                        std::vector<std::size_t>& cells) {
  const auto node = [&](int i, int j) {
    return first + (std::ranges::find(reference.lattice, std::array{i, j}) - reference.lattice.begin());
  };
  for (int i = 0; i < order; ++i) {
    for (int j = 0; i + j < order; ++j) {
      cells.insert(cells.end(), {node(i, j), node(i + 1, j), node(i, j + 1)});
      if (i + j + 1 < order) cells.insert(cells.end(), {node(i + 1, j), node(i + 1, j + 1), node(i, j + 1)});
    }
  }
}

}  // namespace foucault::section
