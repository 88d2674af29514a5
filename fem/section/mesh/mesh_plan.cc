#include "foucault/fem/section/mesh/mesh_plan.h"

#include "foucault/fem/section/incident/bars.h"

namespace foucault::section {
namespace {

/// A sheet leads a body's current or flux away, so that a boundary's effect falls only as 1/distance.
double far_distance(const Setup& setup, std::span<const SectionBody> bodies, const Frequency& frequency,
                    double tolerance) {
  const std::vector<double> depths = setup.specimen.interface_depths();
  const SectionBox box = box_of(bodies);
  double far = std::max(radius_of(box) * std::max(1 / tolerance, 300.0),
                        3 * (depths.back() + setup.specimen.tube_inner_radius));
  double conductance = 0;  // of the inclusions, along the section
  for (const SectionBody& body : bodies)
    conductance += body.material.conductivity * bounding_box(body).width() * bounding_box(body).height();
  for (std::size_t i = 0; i < setup.specimen.layers.size(); ++i) {
    // The more of a magnetic layer a body blocks, the further its flux is felt: at most as far as the
    // layer carries any.
    const Layer& layer = setup.specimen.layers[i];
    const double blocked = std::min(box.bottom, depths[i + 1]) - std::max(box.top, depths[i]);
    const double carried = (layer.material.relative_permeability - 1) * layer.thickness;
    const double felt = 2 * radius_of(box) * blocked / std::max(layer.thickness - blocked, 0.0);
    far = std::max(far, std::min(felt / tolerance, 3 * carried / std::sqrt(tolerance)));
    // Likewise an inclusion's current returns through a conducting layer, spread over at most this width.
    const double sheet = layer.material.conductivity *
                         std::min(layer.thickness, layer.material.skin_depth(frequency.lowest_hz));
    if (sheet == 0 || setup.specimen.geometry == Geometry::tube) continue;
    const double spread = 2 / (angular_frequency(frequency.lowest_hz) * mu0 * sheet);
    far = std::max(far, std::min(conductance / sheet / tolerance, 3 * spread / std::sqrt(tolerance)));
  }
  return far;
}

/// A sliver counts beside its whole ellipse or, if it conducts, once it can carry enough current to shield.
double least_area(const Problem& problem, const MeshPlan& plan) {
  const auto shielding_area = [&](const Material& material) {
    return 1 / (angular_frequency(plan.frequency.highest_hz) * mu0 * material.conductivity);
  };
  double area = infinity;
  for (const Layer& layer : problem.setup.specimen.layers)
    area = std::min(area, shielding_area(layer.material));
  for (const SectionBody& body : problem.bodies) {
    area = std::min(area, shielding_area(body.material));
    if (body.ellipse) area = std::min(area, body.ellipse->half_width * body.ellipse->half_height);
  }
  return 0.03 * plan.tolerance * area;
}

double highest_permeability(const Specimen& specimen) {
  double highest = 1;
  for (const Layer& layer : specimen.layers)
    highest = std::max(highest, layer.material.relative_permeability);
  return highest;
}

/// One for each side of the layers or, where cores lie among the windings, one for each bar.
void add_lamps(const Setup& setup, std::span<const double> positions, MeshPlan& plan) {
  std::array<MeshPlan::Lamp, 2> sides{{{no_box, infinity}, {no_box, infinity}}};
  const auto add = [&](const BarGroup& group, double detail) {
    MeshPlan::Lamp& side = sides.at(group.is_beyond ? 1 : 0);
    for (const Bar& bar : group.bars) {
      const SectionBox box = bar.box();
      const SectionBox path{box.left + positions.front(), box.right + positions.back(), box.top, box.bottom};
      side = {joined(side.path, path), std::min(side.detail, detail)};
      if (!setup.probe.cores.empty()) plan.lamps.push_back({path, detail});
    }
  };
  for (const BarGroup& port : port_bars(setup)) {
    const SectionBox box = port.bars.front().across == 0.0 ? port.box() : port.bars.front().box();
    add(port, 0.15 * std::max(box.width(), box.height()));
  }
  for (const CoreBars& core : core_bars(setup)) add(core, 0);  // its corners are singular
  plan.is_lit_from_near = std::isfinite(sides[0].detail);
  plan.is_lit_from_beyond = std::isfinite(sides[1].detail);
  for (const MeshPlan::Lamp& side : sides)
    if (setup.probe.cores.empty() && std::isfinite(side.detail)) plan.lamps.push_back(side);
}

/// Moves every line of the mesh, and every choice that two orders on one mesh would share.
void make_unrelated(MeshPlan& plan) {
  plan.growth *= 0.87;
  plan.near_radii *= 1.23;
  plan.tolerance *= 0.6;
  plan.field_tolerance *= 0.03;
}

}  // namespace

MeshPlan plan_mesh(const Problem& problem, std::span<const double> positions, const Frequency& frequency,
                   Accuracy accuracy, int level) {
  const Setup& setup = problem.setup;
  const int digits = static_cast<int>(std::ceil(-std::log10(accuracy.tolerance) - 0.3));
  MeshPlan plan{.order = std::min(std::clamp(digits + 2, 3, highest_order - 1) + level, highest_order),
                .tolerance = accuracy.tolerance * std::pow(0.25, level),
                .growth = std::pow(0.85, level),
                .near_radii = 3,
                .frequency = frequency,
                .focus = box_of(problem.bodies),
                .source = box_of(std::span(problem.bodies).subspan(problem.first_driven()))};
  // Two orders share the basis, so its error must lie well below theirs; and further still where a feature
  // may shield a defect, by cancelling nearly all of the incident field.
  plan.field_tolerance = plan.tolerance * (problem.drives_features() ? 5e-4 : 0.05);
  if (frequency.shared) plan.field_tolerance = std::min(plan.field_tolerance, frequency.shared->noise);
  if (accuracy.is_cross_check) make_unrelated(plan);

  double permeability = highest_permeability(setup.specimen);
  for (const SectionBody& body : problem.bodies)
    permeability = std::max(permeability, body.material.relative_permeability);
  // A ligament of permeability μ stops carrying flux at about 1/μ of the radius from the touching point.
  plan.shortest_arc = std::max(std::sqrt(plan.tolerance) / (2 + permeability), 1e-6);
  plan.least_area = least_area(problem, plan);
  add_lamps(setup, positions, plan);
  const double far = far_distance(setup, problem.bodies, frequency, plan.tolerance);
  const Point centre = plan.centre();
  plan.domain = {
      centre.real() - far, centre.real() + far,
      setup.specimen.geometry == Geometry::tube ? -setup.specimen.tube_inner_radius : centre.imag() - far,
      centre.imag() + far};
  return plan;
}

double echo_distance(const Problem& problem, const Frequency& frequency, double tolerance) {
  const Specimen& specimen = problem.setup.specimen;
  const auto defects = std::span(problem.bodies).subspan(problem.features);
  // No body echoes more than a boundary in its place would.
  const double far = far_distance(problem.setup, defects, frequency, tolerance);
  if (specimen.geometry != Geometry::tube || highest_permeability(specimen) > 1) return far;
  // With no iron to lead it, a ring's field is a dipole's, whose energy beyond a distance falls as its cube.
  const double radius =
      specimen.tube_inner_radius + std::max(specimen.wall_thickness(), box_of(defects).bottom);
  return std::min(far, radius * std::cbrt(10 / tolerance));
}

}  // namespace foucault::section
