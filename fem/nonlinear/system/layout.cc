#include "foucault/fem/nonlinear/system/layout.h"

#include "foucault/fem/section/incident/bars.h"
#include "foucault/support/error.h"

namespace foucault::nonlinear {
namespace {

/// Of a turned coil's reading. A planar coil's signal is resolved to no smaller a peak.
constexpr double turned_share = 0.03;

double area_of(const section::Bar& bar) { return 4 * std::abs(section::cross(bar.along, bar.across)); }

/// A direction in the section as one of B, whose y points up over layers and outwards in a tube.
Point flux_direction(Point along, bool is_tube) {
  return (is_tube ? along : std::conj(along)) / section::length(along);
}

/// Where steel narrows to a point, its flux density grows as 1/distance until it saturates, and is harmless
/// from there on. This bounds the nepers of distance before it does; a linear magnetic material has no bound.
double shrinking_to_saturation(const Layout& layout, double drive_hz, double tolerance) {
  const section::Problem& problem = layout.problem;
  double saturation = 0;
  double thinnest_skin = infinity;
  const auto include = [&](const Material& material, const std::shared_ptr<const Law>& law) {
    constexpr double low_permeability = 10;
    if (law) saturation = std::max(saturation, law->curve.flux_density_at_permeability(low_permeability));
    if (!law && material.relative_permeability > low_permeability) saturation = infinity;
    if (drive_hz > 0 && !layout.is_biased())
      thinnest_skin = std::min(thinnest_skin, material.skin_depth(drive_hz));
  };
  for (std::size_t i = 0; i < layout.layer_laws.size(); ++i)
    include(problem.setup.specimen.layers[i].material, layout.layer_laws[i]);
  for (std::size_t i = 0; i < layout.body_laws.size(); ++i)
    include(problem.bodies[i].material, layout.body_laws[i]);
  double ampere_turns = 0;
  for (const Coil& coil : problem.setup.probe.coils)
    ampere_turns =
        std::max(ampere_turns, coil.turns * std::abs(layout.is_biased() ? coil.bias : coil.current));
  const SectionBox box = section::box_of(problem.bodies);
  const double weak_flux_density = mu0 * ampere_turns / (4 * pi * section::radius_of(box));
  return std::log(1 + saturation / weak_flux_density) + std::max(box.bottom, 0.0) / thinnest_skin -
         std::log(tolerance);
}

}  // namespace

Layout::Layout(const Inspection& inspection, double drive_hz) {
  if (inspection.is_3d())
    throw InputError(
        "B-H curves, hysteresis, bias currents and harmonics work only in 2D, and this problem is 3D");
  problem = section::with_cores_as_features(section::problem_of(inspection), 0);
  problem.setup.scan = {};
  const Setup& setup = problem.setup;
  const bool is_tube = setup.specimen.geometry == Geometry::tube;
  const int coils = static_cast<int>(setup.probe.coils.size());
  const std::vector<section::BarGroup> groups = section::port_bars(setup);
  for (int i = 0; const Coil& coil : setup.probe.coils)
    ports.push_back(drive_hz > 0 ? Port{i++, coil.current, coil.bias}
                                 : Port{i++, 0, coil.current + coil.bias});
  for (int i = coils; i < std::ssize(groups); ++i) ports.push_back({coils + (i - coils) / 2});

  std::vector<section::SectionBody> voids;
  for (int coil = 0; coil < coils; ++coil) {
    const std::vector<section::Bar>& bars = groups[coil].bars;
    if (!is_tube) ports.push_back({coil});
    for (const section::Bar& bar : bars) {
      const int body = static_cast<int>(voids.size());
      voids.push_back(bar.body(0, {}));
      const double density = setup.probe.coils[coil].turns / area_of(bar);
      readers.push_back({body, coil, std::copysign(density, bar.weight), 0});
      if (is_tube) continue;
      const Point across = std::conj(bars.front().centre - bars.back().centre) / 2.0;
      readers.push_back({body, static_cast<int>(ports.size()) - 1, 0, turned_share * density * across});
    }
  }
  for (int port = coils; port < std::ssize(groups); port += 2) {
    // The first two bars of its Bx are its faces.
    const section::Bar& top = groups[port].bars[0];
    const Point middle = (top.centre + groups[port].bars[1].centre) / 2.0;
    const section::Bar whole{middle, top.along, top.centre - middle};
    const Point own_x = flux_direction(top.along, is_tube) / area_of(whole);
    readers.push_back({static_cast<int>(voids.size()), port, 0, own_x});
    readers.push_back({static_cast<int>(voids.size()), port + 1, 0, Point(0, 1) * own_x});
    voids.push_back(whole.body(0, {}));
  }
  // First, so that a core holds where one overlaps it.
  problem.bodies.insert(problem.bodies.begin(), voids.begin(), voids.end());
  problem.features += static_cast<int>(voids.size());
  probe_bodies = problem.features - static_cast<int>(inspection.setup.specimen.features.size());

  const auto take_law = [&](Material& material) {
    std::shared_ptr<const Law> law = law_of(material, swings_round_bias());
    material.law = {};
    return law;
  };
  for (Layer& layer : problem.setup.specimen.layers) layer_laws.push_back(take_law(layer.material));
  for (section::SectionBody& body : problem.bodies) body_laws.push_back(take_law(body.material));
}

Layout Layout::with_probe_at(double x) const {
  Layout moved = *this;
  for (section::SectionBody& body : std::span(moved.problem.bodies).first(probe_bodies))
    for (SectionPoint& corner : body.polygon) corner.x += x;
  return moved;
}

const Law* Layout::law(const section::Region& region) const {
  if (region.body >= 0) return body_laws[region.body].get();
  return region.layer >= 0 ? layer_laws[region.layer].get() : nullptr;
}

bool Layout::is_driven() const {
  return std::ranges::any_of(ports, [](const Port& port) { return port.current != 0; });
}

bool Layout::is_biased() const {
  return std::ranges::any_of(ports, [](const Port& port) { return port.bias != 0; });
}

bool Layout::has_hysteresis() const {
  const auto lags = [](const std::shared_ptr<const Law>& law) { return law && law->hysteresis; };
  return std::ranges::any_of(layer_laws, lags) || std::ranges::any_of(body_laws, lags);
}

section::Mesh mesh_layout(const Layout& layout, double drive_hz, section::Accuracy accuracy) {
  const section::Problem& problem = layout.problem;
  section::MeshPlan plan = section::plan_mesh(problem, std::array{0.0}, drive_hz, accuracy, 0);
  plan.order = 4;
  // No comparison sees the far boundary's error, and a harmonic is more sensitive to it than a linear signal.
  constexpr double boundary_share = 0.05;
  plan.domain =
      section::plan_mesh(problem, std::array{0.0}, drive_hz, {boundary_share * accuracy.tolerance}, 0).domain;
  plan.growth *= 1.2;  // coarse, as it is cut later where it errs
  plan.lamps.clear();  // the windings' own corners set the cells round them
  plan.most_shrinking =
      std::min(plan.most_shrinking, shrinking_to_saturation(layout, drive_hz, plan.tolerance));
  // Saturation lets the field through the whole wall.
  plan.source.top = std::min(plan.source.top, 0.0);
  plan.source.bottom = std::max(plan.source.bottom, problem.setup.specimen.wall_thickness());

  // The skin is thinnest at the largest permeability, and up to √μr times as thick where the steel saturates.
  double permeability = 1;
  for (std::size_t i = 0; i < layout.layer_laws.size(); ++i)
    if (layout.layer_laws[i])
      permeability = std::max(permeability, problem.setup.specimen.layers[i].material.relative_permeability);
  for (std::size_t i = 0; i < layout.body_laws.size(); ++i)
    if (layout.body_laws[i])
      permeability = std::max(permeability, problem.bodies[i].material.relative_permeability);
  // The layers start at about one skin depth, and each is about three times as deep as the last.
  constexpr double faded = 4;  // nepers, past which the field no longer needs layers
  for (double contour = 1.1 * plan.growth; contour < faded * std::sqrt(permeability);
       contour *= 1 + 2 * plan.growth)
    plan.skin_contours.push_back(contour);
  return section::make_mesh(problem, plan);
}

}  // namespace foucault::nonlinear
