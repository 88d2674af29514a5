#include "foucault/fem/section/system/contrast_source.h"

namespace foucault::section {
namespace {

/// Sums Δa(A, v) cell by cell, for the elements of one order.
class LoadSum {
 public:
  /// `place` tells where each unknown stands among `rows`.
  LoadSum(const Discretisation& discrete, const InterpolatedFields& fields, int order,
          const std::vector<int>& rows, const std::vector<int>& place)
      : discrete_(discrete),
        fields_(fields),
        order_(order),
        place_(place),
        loads_{rows, ComplexRows::Zero(std::ssize(rows), fields.coefficients.cols())},
        cell_loads_(fields.coefficients.rows(), fields.coefficients.cols()),
        contrast_(discrete.space.per_cell() + 1, discrete.space.per_cell()) {}

  /// The cell is the fields' one of that number.
  void add(std::size_t number, const CellMatrices& matrices) {
    const FeSpace& space = discrete_.space;
    const int size = space.per_cell();
    const std::span<const int> dofs = space.dofs(fields_.cells[number]);
    const Region& region = discrete_.mesh.region(discrete_.mesh.cells[fields_.cells[number]]);
    const Material material = region.material(discrete_.problem);
    const Material host = region.host(discrete_.problem);
    const Complex s = discrete_.frequency.s;
    const double reluctivity = (1 / material.relative_permeability - 1 / host.relative_permeability) / mu0;
    const Complex eddy = s * (material.conductivity - host.conductivity);
    // The cell's part of Δa, and in a last row that of an island's voltage.
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size; ++j)
        contrast_(i, j) = reluctivity * matrices.stiffness(i, j) + eddy * matrices.mass(i, j);
      contrast_(size, i) = -s * material.conductivity * matrices.mass(0, i);
    }
    for (int n = 0; n < size; ++n) {
      if (space.degree(dofs[n]) <= order_) continue;
      contrast_.row(n).setZero();
      contrast_.col(n).setZero();
    }

    const auto incident = fields_.coefficients.middleRows(number * size, size);
    auto load = cell_loads_.middleRows(number * size, size);
    multiply(contrast_.topRows(size), incident, load);
    for (int n = 0; n < size; ++n)
      if (dofs[n] < space.unknowns()) row_of(dofs[n]) += load.row(n);
    // The first vertex's hat is the constant less the other two.
    if (dofs[0] < space.unknowns()) row_of(dofs[0]) -= load.row(1) + load.row(2);
    if (region.island >= 0)
      row_of(space.island_unknown(region.island)) += times(contrast_.bottomRows(1), incident);
  }

  [[nodiscard]] ContrastSource result() && {
    return {std::move(loads_), transposed_times(fields_.coefficients, cell_loads_)};
  }

 private:
  ComplexRows::RowXpr row_of(int unknown) { return loads_.values.row(place_[unknown]); }

  const Discretisation& discrete_;
  const InterpolatedFields& fields_;
  int order_;
  const std::vector<int>& place_;
  SparseRows loads_;
  ComplexRows cell_loads_;
  ComplexRows contrast_;
};

}  // namespace

bool scatters(const Region& region, const Problem& problem) {
  if (region.body >= 0 && region.body < problem.first_driven()) return false;
  return region.island >= 0 || region.material(problem) != region.host(problem);
}

std::vector<std::size_t> scattering_cells(const Discretisation& discrete) {
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < discrete.mesh.cells.size(); ++cell)
    if (scatters(discrete.mesh.region(discrete.mesh.cells[cell]), discrete.problem)) cells.push_back(cell);
  return cells;
}

InterpolatedFields interpolate(const Discretisation& discrete, std::vector<std::size_t> cells,
                               const FieldColumns& fields, Eigen::Index columns) {
  const int size = discrete.space.per_cell();
  ComplexRows coefficients(std::ssize(cells) * size, columns);
  ComplexRows known(coefficients.rows(), columns);
  std::vector<int> row_of_node(discrete.space.size(), -1);
  int known_count = 0;
  ComplexRows values(size, columns);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Mesh::Cell& cell = discrete.mesh.cells[cells[i]];
    const CellMap map(discrete.problem, discrete.mesh, cell);
    const ReferenceTriangle& reference = discrete.space.reference(cells[i]);
    for (int node = 0; node < size; ++node) {
      int& row = row_of_node[discrete.space.dofs(cells[i])[node]];
      if (row < 0) {
        row = known_count++;
        const Point place = map.at(reference.nodes.points[node]).position;
        fields(place, {&known(row, 0), static_cast<std::size_t>(columns)});
        known.row(row) *= 1 / Metric(discrete.problem.setup, place.imag(), place.imag() < 0).potential;
      }
      values.row(node) = known.row(row) - known.row(row_of_node[discrete.space.dofs(cells[i])[0]]);
    }
    multiply(reference.from_nodes, values, coefficients.middleRows(i * size, size));
    coefficients.row(i * size) = known.row(row_of_node[discrete.space.dofs(cells[i])[0]]);
  }
  return {std::move(cells), std::move(coefficients)};
}

std::vector<ContrastSource> contrast_sources(const Discretisation& discrete, const InterpolatedFields& fields,
                                             int lowest_order) {
  const FeSpace& space = discrete.space;
  std::vector<int> rows;
  std::vector<int> place(space.unknowns(), -1);
  const auto list = [&](int unknown) {
    if (unknown >= space.unknowns() || place[unknown] >= 0) return;
    place[unknown] = static_cast<int>(rows.size());
    rows.push_back(unknown);
  };
  for (const std::size_t cell : fields.cells) {
    std::ranges::for_each(space.dofs(cell), list);
    if (const int island = discrete.mesh.region(discrete.mesh.cells[cell]).island; island >= 0)
      list(space.island_unknown(island));
  }

  std::vector<LoadSum> sums;
  for (int order = lowest_order; order <= space.order(); ++order)
    sums.emplace_back(discrete, fields, order, rows, place);
  CellMatrices matrices;
  for (std::size_t i = 0; i < fields.cells.size(); ++i) {
    matrices.compute(discrete, fields.cells[i]);
    for (LoadSum& sum : sums) sum.add(i, matrices);
  }
  std::vector<ContrastSource> sources;
  sources.reserve(sums.size());
  for (LoadSum& sum : sums) sources.push_back(std::move(sum).result());
  return sources;
}

}  // namespace foucault::section
