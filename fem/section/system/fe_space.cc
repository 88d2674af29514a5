#include "foucault/fem/section/system/fe_space.h"

#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/dofs/dof_handler.h>
#include <deal.II/grid/tria.h>
#include <deal.II/grid/tria_description.h>

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <numeric>
#include <utility>

#include "foucault/fem/section/system/hierarchic_triangle.h"

namespace foucault::section {
namespace {

void make_triangulation(const Mesh& mesh, dealii::Triangulation<2>& triangulation) {
  std::vector<dealii::Point<2>> points;
  points.reserve(mesh.vertices.size());
  for (int vertex = 0; vertex < std::ssize(mesh.vertices); ++vertex)
    points.emplace_back(mesh.position(vertex).real(), mesh.position(vertex).imag());
  std::vector<dealii::CellData<2>> cells(mesh.cells.size(), dealii::CellData<2>(3));
  for (std::size_t i = 0; i < cells.size(); ++i)
    std::ranges::copy(mesh.cells[i].vertices, cells[i].vertices.begin());
  triangulation.create_triangulation(points, cells, {});
}

/// When each vertex is eliminated, by minimum degree. Ordering the vertices alone is twenty times quicker
/// than ordering all unknowns, and as good: each edge and cell goes just before its first vertex.
std::vector<int> elimination_times(const Mesh& mesh) {
  const int count = static_cast<int>(mesh.vertices.size());
  std::vector<Eigen::Triplet<double>> links;
  links.reserve(count + 3 * mesh.cells.size());
  for (int vertex = 0; vertex < count; ++vertex) links.emplace_back(vertex, vertex, 1);
  for (const Mesh::Cell& cell : mesh.cells)
    for (int i = 0; i < 3; ++i) links.emplace_back(cell.vertices[i], cell.vertices[(i + 1) % 3], 1);
  Eigen::SparseMatrix<double> graph(count, count);
  graph.setFromTriplets(links.begin(), links.end());
  Eigen::AMDOrdering<int>::PermutationType sequence;
  Eigen::AMDOrdering<int>()(graph, sequence);
  std::vector<int> times(count);
  for (int time = 0; time < count; ++time) times[sequence.indices()[time]] = time;
  return times;
}

/// Each item's place when all are sorted by key.
std::vector<int> places_by_key(const std::vector<int>& keys, int key_count) {
  std::vector<int> next(key_count + 1);
  for (const int key : keys) ++next[key + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<int> places(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) places[i] = next[keys[i]]++;
  return places;
}

}  // namespace

FeSpace::FeSpace(const Mesh& mesh, int order) : order_(order) {
  const HierarchicTriangle& triangle = HierarchicTriangle::of_order(order);
  dealii::Triangulation<2> triangulation;
  make_triangulation(mesh, triangulation);
  dealii::DoFHandler<2> handler(triangulation);
  handler.distribute_dofs(*triangle.element);

  const std::vector<int> times = elimination_times(mesh);
  const int island_key = 3 * static_cast<int>(times.size());
  const int held_key = island_key + 1;
  std::vector<int> keys(handler.n_dofs());
  std::vector<dealii::types::global_dof_index> dofs(per_cell());
  cell_dofs_.reserve(mesh.cells.size() * dofs.size());
  for (const auto& cell : handler.active_cell_iterators()) {
    cell->get_dof_indices(dofs);
    cell_dofs_.insert(cell_dofs_.end(), dofs.begin(), dofs.end());
    const std::array<int, 3>& vertices = mesh.cells[cell->active_cell_index()].vertices;
    const auto raise_key = [&](int first, int count, int key) {
      for (int i = first; i < first + count; ++i) keys[dofs[i]] = std::max(keys[dofs[i]], key);
    };
    int reversed = 0;
    for (int side = 0; side < 3; ++side) {
      const int from = vertices[side];
      const int to = vertices[(side + 1) % 3];
      const bool held = cell->at_boundary(side);
      reversed |= from > to ? 1 << side : 0;
      raise_key(3 + side * (order - 1), order - 1,
                held ? held_key : 3 * std::min(times[from], times[to]) + 1);
      raise_key(side, 1, held ? held_key : 3 * times[from] + 2);
    }
    raise_key(3 * order, per_cell() - 3 * order,
              3 * std::min({times[vertices[0]], times[vertices[1]], times[vertices[2]]}));
    references_.push_back(&triangle.references[reversed]);
  }
  keys.insert(keys.end(), mesh.coarse.islands, island_key);
  unknowns_ = static_cast<int>(std::ssize(keys) - std::ranges::count(keys, held_key));

  const std::vector<int> places = places_by_key(keys, held_key + 1);
  degrees_.resize(keys.size());
  for (std::size_t i = 0; i < cell_dofs_.size(); ++i) {
    cell_dofs_[i] = places[cell_dofs_[i]];
    degrees_[cell_dofs_[i]] = triangle.references[0].degrees[i % dofs.size()];
  }

  // First a name for each stage: its vertex's time, or its cell's number after all of those.
  stages_.resize(unknowns_);
  for (std::size_t i = 0; i < keys.size(); ++i)
    if (places[i] < unknowns_) stages_[places[i]] = keys[i] / 3;
  for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell)
    for (const int dof : FeSpace::dofs(cell).subspan(3 * order)) stages_[dof] = held_key + cell;
  for (int stage = -1, name = -1; int& each : stages_) {
    if (std::exchange(name, each) != each) ++stage;
    each = stage;
  }
}

}  // namespace foucault::section
