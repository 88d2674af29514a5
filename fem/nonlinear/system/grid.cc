#include "foucault/fem/nonlinear/system/grid.h"

#include "foucault/fem/section/mesh/regions.h"

namespace foucault::nonlinear {

Grid::Grid(Layout whole, section::Mesh cells, int order)
    : layout(std::move(whole)), mesh(std::move(cells)), elements(mesh, order) {
  const section::Mesh unflawed = section::without_defects({mesh.coarse}, layout.problem);
  regions_ = {mesh.coarse.regions, unflawed.coarse.regions};
  islands_ = {mesh.coarse.islands, layout.problem.has_defects() ? unflawed.coarse.islands : 0};
  integrate_cells();
  integrate_ports();
}

std::vector<int> Grid::functions_up_to(int order) const {
  std::vector<int> functions;
  for (int i = 0; i < elements.per_cell(); ++i)
    if (elements.reference(0).degrees[i] <= order) functions.push_back(i);
  return functions;
}

void Grid::integrate_cells() {
  // So that a cell has its mass wherever either stage conducts.
  section::Problem conducting = layout.problem;
  for (section::SectionBody& body : std::span(conducting.bodies).subspan(conducting.features))
    body.material.conductivity = 1;
  const section::Discretisation discrete{conducting, 0.0, mesh, elements};
  const int count = elements.per_cell();
  stiffness_.resize(std::ssize(mesh.cells), count * (count + 1) / 2);
  mass_.resizeLike(stiffness_);
  const auto keep = [&](RealRows& matrix, double* pairs) {
    // From the constant to the first vertex's hat, which is 1 less the other two.
    matrix.row(0) -= matrix.row(1) + matrix.row(2);
    matrix.col(0) -= matrix.col(1) + matrix.col(2);
    for (int i = 0; i < count; ++i) pairs = std::copy_n(&matrix(i, 0), i + 1, pairs);
  };
  section::CellMatrices matrices;
  for (Eigen::Index cell = 0; cell < stiffness_.rows(); ++cell) {
    matrices.compute(discrete, cell);
    keep(matrices.stiffness, &stiffness_(cell, 0));
    keep(matrices.mass, &mass_(cell, 0));
  }
}

void Grid::integrate_ports() {
  weights_.setZero(elements.size(), std::ssize(layout.ports));
  const std::vector<int> functions = functions_up_to(elements.order());
  // Sensors may overlap each other and the windings, so a cell's region does not tell whose it is.
  std::vector<std::vector<const Layout::Reader*>> readers(regions_[flawed].size());
  std::vector<bool> is_known(readers.size());
  for (const section::CoarseMesh::Triangle& triangle : mesh.coarse.triangles) {
    if (is_known[triangle.region] || regions_[flawed][triangle.region].body < 0) continue;
    is_known[triangle.region] = true;
    const SectionPoint inside = section::to_section_point(section::incentre(mesh.coarse, triangle));
    for (const Layout::Reader& reader : layout.readers)
      if (contains(layout.problem.bodies[reader.body], inside)) readers[triangle.region].push_back(&reader);
  }
  for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell) {
    const auto& own = readers[mesh.coarse.triangles[mesh.cells[cell].parent].region];
    if (own.empty()) continue;
    const section::ReferenceTriangle& reference = elements.reference(cell);
    const CellSamples at = sample(cell, reference.quadrature, functions);
    const auto rule = Eigen::VectorXd::Map(reference.weights.data(), at.areas.size());
    const Eigen::VectorXd potential = at.potential.transpose() * rule.cwiseProduct(at.volumes);
    const Eigen::VectorXd bx = at.bx.transpose() * rule.cwiseProduct(at.areas);
    const Eigen::VectorXd by = at.by.transpose() * rule.cwiseProduct(at.areas);
    for (const Layout::Reader* reader : own)
      for (int i = 0; const int dof : elements.dofs(cell)) {
        weights_(dof, reader->port) +=
            reader->potential * potential[i] + section::dot(reader->flux, {bx[i], by[i]});
        ++i;
      }
  }
}

// Planar: B = (∂A/∂y, -∂A/∂x) with y against depth. Tube: B = (∂A/∂r + A/r, -∂A/∂x) with r along depth.
CellSamples Grid::sample(std::size_t cell, const section::ReferenceTriangle::Samples& basis,
                         const std::vector<int>& functions) const {
  const Eigen::Index points = std::ssize(basis.points);
  const RealRows table(points, std::ssize(functions));
  CellSamples at{table, table, table, {}, Eigen::VectorXd(points), Eigen::VectorXd(points)};
  const Setup& setup = layout.problem.setup;
  const double upwards = setup.specimen.geometry == Geometry::tube ? 1 : -1;
  const section::CellMap map(layout.problem, mesh, mesh.cells[cell]);
  const bool is_in_bore = section::is_on_probe_side(mesh, mesh.cells[cell]);
  at.positions.reserve(points);
  for (Eigen::Index q = 0; q < points; ++q) {
    const section::CellMap::Frame frame = map.at(basis.points[q]);
    const section::Metric metric(setup, frame.position.imag(), is_in_bore);
    at.positions.push_back(frame.position);
    at.areas[q] = frame.determinant();
    at.volumes[q] = at.areas[q] * metric.volume;
    const Point d_xi = frame.d_xi * (metric.potential / at.areas[q]);
    const Point d_eta = frame.d_eta * (metric.potential / at.areas[q]);
    for (Eigen::Index i = 0; const int function : functions) {
      const double by_xi = basis.d_xi(q, function);
      const double by_eta = basis.d_eta(q, function);
      at.potential(q, i) = metric.potential * basis.value(q, function);
      at.bx(q, i) =
          upwards * (d_xi.real() * by_eta - d_eta.real() * by_xi + metric.hoop * at.potential(q, i));
      at.by(q, i++) = d_xi.imag() * by_eta - d_eta.imag() * by_xi;
    }
    for (RealRows* part : {&at.potential, &at.bx, &at.by}) (*part)(q, 0) -= (*part)(q, 1) + (*part)(q, 2);
  }
  return at;
}

}  // namespace foucault::nonlinear
