#include "foucault/fem/nonlinear/nonlinear_fields.h"

#include "foucault/fem/section/system/picture_cells.h"

namespace foucault::nonlinear {
namespace {

/// Fields at a point converge more slowly than signals do.
constexpr int least_pictured_order = 4;
constexpr int drawn_instants = 128;

/// The H of a law for B through a period.
std::vector<Vector> strengths_of(const Law& law, const Period& period, const std::vector<Vector>& b) {
  std::vector<Vector> h(b.size(), Vector::Zero());
  if (law.hysteresis && !period.is_steady()) {
    PeriodicLoop(*law.hysteresis, static_cast<int>(b.size()), period.is_half()).follow(b, h);
    return h;
  }
  for (std::size_t i = 0; i < b.size(); ++i)
    if (b[i].norm() > 0) h[i] = law.curve.at(b[i].norm()).reluctivity * b[i];
  return h;
}

std::size_t peak_of(const std::vector<Vector>& b) {
  return std::ranges::max_element(b, {}, [](const Vector& each) { return each.squaredNorm(); }) - b.begin();
}

/// Of a steady field, the way up to it.
BhLoop loop_through(const Law& law, const Period& period, const std::vector<Vector>& samples) {
  std::vector<Vector> b;
  const int count = static_cast<int>(samples.size());
  const int parts = std::max(drawn_instants / count, 1);
  for (int i = 0; i < count; ++i) {
    const Vector wrapped =
        period.is_steady() ? Vector::Zero() : Vector((period.is_half() ? -1 : 1) * samples.back());
    const Vector& before = i > 0 ? samples[i - 1] : wrapped;
    for (int part = 1; part <= parts; ++part) b.emplace_back(before + (samples[i] - before) * part / parts);
  }
  const std::vector<Vector> h = strengths_of(law, period, b);
  const Vector along = b[peak_of(b)].normalized();
  BhLoop loop;
  for (int half = 0; half < (period.is_half() ? 2 : 1); ++half) {
    for (std::size_t i = 0; i < b.size(); ++i) {
      loop.h.push_back((1 - 2 * half) * h[i].dot(along));
      loop.b.push_back((1 - 2 * half) * b[i].dot(along));
    }
  }
  loop.h.insert(loop.h.begin(), period.is_steady() ? 0 : loop.h.back());
  loop.b.insert(loop.b.begin(), period.is_steady() ? 0 : loop.b.back());
  return loop;
}

class FieldSampler {
 public:
  FieldSampler(const Rung& rung, int order) : rung_(rung), grid_(rung.numbering->grid()), order_(order) {}

  void add_cell(std::size_t cell, FieldMap& map) {
    const Period& period = rung_.period;
    const section::ReferenceTriangle& reference = grid_.elements.reference(cell);
    const std::vector<int>& functions = rung_.numbering->functions();
    const CellSamples at = grid_.sample(cell, inner_nodes(reference), functions);
    const std::span<const int> unknowns = rung_.numbering->unknowns(cell);
    const RealRows own = rung_.fields[flawed](unknowns.first(functions.size()), Eigen::all);
    const RealRows potential = times(at.potential, own);
    const std::array<RealRows, 2> flux{times(at.bx, own), times(at.by, own)};
    const std::array<RealRows, 2> rates{times(flux[0], period.derivative()),
                                        times(flux[1], period.derivative())};
    const RealRows electric =
        -times(RealRows(potential.rowwise() - rung_.fields[flawed].row(unknowns[functions.size()])),
               period.derivative());
    const auto phasors = [&](const RealRows& rows) { return period.harmonic(rows, order_); };
    const std::array spectra{phasors(potential), phasors(flux[0]), phasors(flux[1]), phasors(electric)};

    const Material material = grid_.region(cell, flawed).material(grid_.layout.problem);
    const Law* const law = grid_.layout.law(grid_.region(cell, flawed));
    const int body = grid_.region(cell, flawed).body;
    const bool is_specimen = body < 0 || body >= grid_.layout.probe_bodies;
    const section::CellMap cell_map(grid_.layout.problem, grid_.mesh, grid_.mesh.cells[cell]);
    section::add_node_triangles(reference, reference.order, map.samples.size(), map.cells);
    for (Eigen::Index node = 0; node < potential.rows(); ++node) {
      FieldSample& sample = map.samples.emplace_back(
          FieldSample{position_of(cell_map.at(reference.nodes.points[node]).position),
                      {0, 0, spectra[0][node]},
                      {spectra[1][node], spectra[2][node], 0},
                      {0, 0, material.conductivity * spectra[3][node]},
                      material.conductivity * electric.row(node).squaredNorm() / period.samples(),
                      material.relative_permeability});
      std::vector<Vector> b(period.samples());
      for (int i = 0; i < period.samples(); ++i) b[i] = {flux[0](node, i), flux[1](node, i)};
      const std::size_t peak = peak_of(b);
      Magnetisation& state = map.magnetisation.emplace_back(
          Magnetisation{law != nullptr, b[peak].norm(), material.relative_permeability});
      if (law == nullptr) continue;
      const CurveLaw::Value value = law->curve.at(std::max(state.peak_b, 1e-30));
      sample.relative_permeability = 1 / (mu0 * value.reluctivity);
      state.differential_permeability = 1 / (mu0 * value.slope);
      const std::vector<Vector> h = strengths_of(*law, period, b);
      for (int i = 0; i < period.samples() && law->hysteresis; ++i)
        state.hysteresis_loss += h[i].dot(Vector(rates[0](node, i), rates[1](node, i))) / period.samples();
      // With the area, lest the singular point of a corner be chosen.
      const double swing = std::hypot(rates[0].row(node).norm(), rates[1].row(node).norm());
      const double strain =
          at.areas[node] * h[peak].norm() * (period.is_steady() ? state.peak_b : swing * swing);
      if (strain == 0 || std::pair(is_specimen, strain) <= hardest_) continue;
      hardest_ = {is_specimen, strain};
      map.loop = loop_through(*law, period, b);
      map.loop.position = sample.position;
    }
  }

 private:
  /// A hair inside the cell, as A/r has only a limit on a tube's axis.
  const section::ReferenceTriangle::Samples& inner_nodes(const section::ReferenceTriangle& reference) {
    section::ReferenceTriangle::Samples& nodes = nodes_[reference.reversed];
    if (!nodes.points.empty()) return nodes;
    for (const Point node : reference.nodes.points)
      nodes.points.push_back(node + 1e-7 * (Point(1, 1) / 3.0 - node));
    reference.sample(nodes);
    return nodes;
  }

  [[nodiscard]] std::array<double, 3> position_of(Point point) const {
    const Specimen& specimen = grid_.layout.problem.setup.specimen;
    return {point.real(),
            specimen.geometry == Geometry::tube ? specimen.tube_inner_radius + point.imag() : -point.imag(),
            0};
  }

  const Rung& rung_;
  const Grid& grid_;
  int order_;
  std::pair<bool, double> hardest_;  // the loop is drawn in a core only if the specimen is linear
  std::array<section::ReferenceTriangle::Samples, 8> nodes_;
};

}  // namespace

FieldMap periodic_fields(const Inspection& inspection, Harmonic harmonic, double x,
                         section::Accuracy accuracy, Workspaces& workspaces) {
  const Task task{harmonic.drive_hz, {harmonic.order}, accuracy};
  Layout layout(inspection, harmonic.drive_hz);
  layout.problem.features = static_cast<int>(layout.problem.bodies.size());  // one stage, with all bodies
  const Yardstick none(task, layout);
  Station station(task, layout, x, none, workspaces);
  while (station.error(none.including(station.readings())) > accuracy.tolerance) station.climb(none);
  while (station.rung().numbering->order() < least_pictured_order) station.raise_order(none);

  const Grid& grid = station.rung().numbering->grid();
  FieldSampler sampler(station.rung(), harmonic.order);
  FieldMap map;
  for (const std::size_t cell :
       section::visible_cells(grid.mesh, section::plan_mesh(grid.layout.problem, {&x, 1}, 0.0, accuracy, 0)))
    sampler.add_cell(cell, map);
  return map;
}

}  // namespace foucault::nonlinear
