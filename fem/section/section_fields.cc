#include "foucault/fem/section/section_fields.h"

#include "foucault/fem/section/system/contrast_source.h"
#include "foucault/fem/section/system/picture_cells.h"

namespace foucault::section {
namespace {

/// The windings as voids in air: they change nothing, but the mesh then follows and resolves them.
Problem with_windings(Problem problem, double x) {
  const std::vector<BarGroup> ports = port_bars(problem.setup);
  for (std::size_t i = 0; i < problem.setup.probe.coils.size(); ++i)
    if (problem.setup.probe.coils[i].current != 0)
      for (const Bar& bar : ports[i].bars) problem.bodies.push_back(bar.body(x, {}));
  return problem;
}

/// `voltage` is the island's, over jω.
FieldSample sample_at_node(const Discretisation& discrete, std::size_t cell, const CellMap& map, int node,
                           const Eigen::VectorXcd& coefficients, Complex voltage) {
  const Setup& setup = discrete.problem.setup;
  const ReferenceTriangle::Samples& basis = discrete.space.reference(cell).nodes;
  const CellMap::Frame frame = map.at(basis.points[node]);
  const Mesh::Cell& own = discrete.mesh.cells[cell];
  const bool is_in_rod = setup.specimen.is_solid_rod() && discrete.mesh.region(own).layer >= 0;
  const Metric metric(setup, frame.position.imag(), is_in_rod || is_on_probe_side(discrete.mesh, own));
  const auto combine = [&](const RealRows& table) {
    return metric.potential * table.row(node).transpose().cwiseProduct(coefficients).sum();
  };
  const Complex d_xi = combine(basis.d_xi) / frame.determinant();
  const Complex d_eta = combine(basis.d_eta) / frame.determinant();
  const Complex by_x = frame.d_eta.imag() * d_xi - frame.d_xi.imag() * d_eta;
  const Complex by_depth = frame.d_xi.real() * d_eta - frame.d_eta.real() * d_xi;
  const Complex potential = combine(basis.value);

  FieldSample sample{.position = {frame.position.real(), -frame.position.imag(), 0},
                     .a = {0, 0, potential},
                     .b = {-by_depth, -by_x, 0}};
  if (setup.specimen.geometry == Geometry::tube) {
    sample.position[1] = setup.specimen.tube_inner_radius + frame.position.imag();
    const bool is_on_axis = sample.position[1] < 1e-9 * setup.specimen.arc_radius();
    sample.b[0] = by_depth + (is_on_axis ? by_depth : metric.hoop * potential);  // there A/r tends to ∂A/∂r
  }
  const Material material = discrete.mesh.region(discrete.mesh.cells[cell]).material(discrete.problem);
  const double conductivity = material.conductivity;
  const Complex electric = -discrete.frequency.s * (potential - voltage);
  sample.relative_permeability = material.relative_permeability;
  sample.j[2] = conductivity * electric;
  sample.loss_density = conductivity * std::norm(electric) / 2;
  return sample;
}

}  // namespace

FieldMap total_fields(const Problem& problem, const Frequency& frequency, double x, double tolerance,
                      ProbeFields& fields) {
  Problem pictured = with_windings(with_cores_as_features(problem, x), x);
  pictured.features = 0;  // all bodies scatter alike
  // Fields at a point converge more slowly than signals do.
  MeshPlan plan = plan_mesh(pictured, {&x, 1}, frequency, {tolerance}, 1);
  plan.growth *= 0.7;
  const Mesh mesh = make_mesh(pictured, plan);
  const FeSpace space(mesh, plan.order);
  const Discretisation discrete{pictured, frequency, mesh, space};

  const std::vector<Coil>& coils = problem.setup.probe.coils;
  const double highest = problem.setup.specimen.geometry == Geometry::tube
                             ? plan.domain.top
                             : plan.centre().imag() - 3 * plan.near_radius();
  const std::shared_ptr<IncidentField> field = fields.field(pictured.setup, frequency, {highest});
  const FieldColumns driven = [&](Point place, std::span<Complex> total) {
    const std::array offset{SurfacePoint{place.real() - x}};
    total[0] = 0;
    for (std::size_t coil = 0; coil < coils.size(); ++coil) {
      Complex value = 0;
      if (coils[coil].current != 0)
        field->evaluate(coil, offset, std::array{place.imag()}, {.z = {&value, 1}});
      total[0] += coils[coil].current * value;
    }
  };

  const ContrastSource source =
      contrast_sources(discrete, interpolate(discrete, scattering_cells(discrete), driven, 1), plan.order)
          .front();
  Eigen::VectorXcd scattered = Eigen::VectorXcd::Zero(space.size());
  scattered.head(space.unknowns()) =
      -SymmetricSolution(assemble_system(discrete), {source.loads}).combined(Eigen::VectorXcd::Ones(1));

  const InterpolatedFields incident = interpolate(discrete, visible_cells(mesh, plan), driven, 1);
  FieldMap map;
  for (std::size_t i = 0; i < incident.cells.size(); ++i) {
    const std::size_t cell = incident.cells[i];
    Eigen::VectorXcd coefficients = scattered(space.dofs(cell));
    coefficients.segment(1, 2).array() -= Complex(coefficients[0]);  // to the reference triangle's functions
    coefficients += incident.coefficients.middleRows(i * space.per_cell(), space.per_cell());
    const int island = mesh.region(mesh.cells[cell]).island;
    const CellMap cell_map(pictured, mesh, mesh.cells[cell]);
    add_node_triangles(space.reference(cell), plan.order, map.samples.size(), map.cells);
    for (int node = 0; node < space.per_cell(); ++node)
      map.samples.push_back(sample_at_node(discrete, cell, cell_map, node, coefficients,
                                           island < 0 ? 0 : scattered[space.island_unknown(island)]));
  }
  return map;
}

}  // namespace foucault::section
