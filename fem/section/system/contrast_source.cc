#include "foucault/fem/section/system/contrast_source.h"

namespace foucault::section {

bool scatters(const Region& region, const Problem& discrete) {
  return region.island >= 0 || region.material(discrete) != region.host(discrete);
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

ContrastSource contrast_source(const Discretisation& discrete, InterpolatedFields fields, int order) {
  const FeSpace& space = discrete.space;
  const int size = space.per_cell();
  const Eigen::Index columns = fields.coefficients.cols();
  const double omega = angular_frequency(discrete.frequency_hz);
  ComplexRows loads = ComplexRows::Zero(space.unknowns(), columns);
  ComplexRows cell_loads(fields.coefficients.rows(), columns);
  ComplexRows by_mass(size, columns);
  CellMatrices matrices;
  for (std::size_t i = 0; i < fields.cells.size(); ++i) {
    const std::span<const int> dofs = space.dofs(fields.cells[i]);
    auto incident = fields.coefficients.middleRows(i * size, size);
    for (int n = 0; n < size; ++n)
      if (space.degree(dofs[n]) > order) incident.row(n).setZero();

    const Region& region = discrete.mesh.region(discrete.mesh.cells[fields.cells[i]]);
    const Material material = region.material(discrete.problem);
    const Material host = region.host(discrete.problem);
    matrices.compute(discrete, fields.cells[i]);
    auto load = cell_loads.middleRows(i * size, size);
    multiply(matrices.stiffness, incident, load);
    multiply(matrices.mass, incident, by_mass);
    load = (1 / material.relative_permeability - 1 / host.relative_permeability) / mu0 * load +
           Complex(0, omega * (material.conductivity - host.conductivity)) * by_mass;

    for (int n = 0; n < size; ++n)
      if (dofs[n] < space.unknowns() && space.degree(dofs[n]) <= order) loads.row(dofs[n]) += load.row(n);
    // The first vertex's hat is the constant less the other two.
    if (dofs[0] < space.unknowns()) loads.row(dofs[0]) -= load.row(1) + load.row(2);
    if (region.island >= 0)
      loads.row(space.island_unknown(region.island)) -=
          Complex(0, omega * material.conductivity) * by_mass.row(0);
  }
  return {std::move(loads), transposed_product(fields.coefficients, cell_loads)};
}

}  // namespace foucault::section
