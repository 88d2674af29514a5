#include "foucault/fem/section/mesh/mesh_plan.h"

#include "foucault/fem/section/incident/probe_part.h"

namespace foucault::section {
namespace {

constexpr SectionBox no_box{infinity, -infinity, infinity, -infinity};

SectionBox joined(const SectionBox& a, const SectionBox& b) {
  return {std::min(a.left, b.left), std::max(a.right, b.right), std::min(a.top, b.top),
          std::max(a.bottom, b.bottom)};
}

/// A sheet leads the defect's current or flux away, so that the boundary's effect falls only as 1/distance.
double far_distance(const Problem& problem, const MeshPlan& plan) {
  const Setup& setup = problem.setup;
  const std::vector<double> depths = setup.specimen.interface_depths();
  double far = std::max(plan.radius() * std::max(1 / plan.tolerance, 300.0),
                        3 * (depths.back() + setup.specimen.tube_inner_radius));
  double conductance = 0;  // of the inclusions, along the section
  for (const Flaw& flaw : problem.flaws)
    conductance += flaw.material.conductivity * bounding_box(flaw).width() * bounding_box(flaw).height();
  for (std::size_t i = 0; i < setup.specimen.layers.size(); ++i) {
    // The more of a magnetic layer a defect blocks, the further its flux is felt: at most as far as the
    // layer carries any.
    const Layer& layer = setup.specimen.layers[i];
    const double blocked = std::min(plan.focus.bottom, depths[i + 1]) - std::max(plan.focus.top, depths[i]);
    const double carried = (layer.material.relative_permeability - 1) * layer.thickness;
    const double felt = 2 * plan.radius() * blocked / std::max(layer.thickness - blocked, 0.0);
    far = std::max(far, std::min(felt / plan.tolerance, 3 * carried / std::sqrt(plan.tolerance)));
    // Likewise an inclusion's current returns through a conducting layer, spread over at most this width.
    const double sheet = layer.material.conductivity * layer.thickness;
    if (sheet == 0 || setup.specimen.geometry == Geometry::tube) continue;
    const double spread = 2 / (angular_frequency(plan.frequency_hz) * mu0 * sheet);
    far =
        std::max(far, std::min(conductance / sheet / plan.tolerance, 3 * spread / std::sqrt(plan.tolerance)));
  }
  return far;
}

/// A sliver counts beside its whole ellipse or, if it conducts, once it can carry enough current to shield.
double least_area(const Problem& problem, const MeshPlan& plan) {
  const auto shielding_area = [&](const Material& material) {
    return 1 / (angular_frequency(plan.frequency_hz) * mu0 * material.conductivity);
  };
  double area = infinity;
  for (const Layer& layer : problem.setup.specimen.layers)
    area = std::min(area, shielding_area(layer.material));
  for (const Flaw& flaw : problem.flaws) {
    area = std::min(area, shielding_area(flaw.material));
    if (flaw.ellipse) area = std::min(area, flaw.ellipse->half_width * flaw.ellipse->half_height);
  }
  return 0.03 * plan.tolerance * area;
}

}  // namespace

MeshPlan plan_mesh(const Problem& problem, std::span<const double> positions, double frequency_hz,
                   double tolerance, int level) {
  const Setup& setup = problem.setup;
  const int digits = static_cast<int>(std::ceil(-std::log10(tolerance) - 0.3));
  MeshPlan plan{.order = std::min(std::clamp(digits + 2, 3, highest_order - 1) + level, highest_order),
                .tolerance = tolerance * std::pow(0.25, level),
                .growth = std::pow(0.85, level),
                .frequency_hz = frequency_hz,
                .focus = no_box,
                .probe_path = no_box,
                .probe_detail = infinity};
  double permeability = 1;
  for (const Layer& layer : setup.specimen.layers)
    permeability = std::max(permeability, layer.material.relative_permeability);
  for (const Flaw& flaw : problem.flaws) {
    plan.focus = joined(plan.focus, bounding_box(flaw));
    permeability = std::max(permeability, flaw.material.relative_permeability);
  }
  // A ligament of permeability μ stops carrying flux at about 1/μ of the radius from the touching point.
  plan.shortest_arc = std::max(std::sqrt(plan.tolerance) / (2 + permeability), 1e-6);
  plan.least_area = least_area(problem, plan);
  for (const ProbePart& part : probe_parts(setup)) {
    plan.probe_path = joined(plan.probe_path, {positions.front() + part.x - part.edges.back(),
                                               positions.back() + part.x + part.edges.back(), part.spread.top,
                                               part.spread.bottom});
    plan.probe_detail = std::min(plan.probe_detail, 0.15 * std::max(part.width(), part.height()));
  }
  const double far = far_distance(problem, plan);
  const Point centre = plan.centre();
  plan.domain = {
      centre.real() - far, centre.real() + far,
      setup.specimen.geometry == Geometry::tube ? -setup.specimen.tube_inner_radius : centre.imag() - far,
      centre.imag() + far};
  return plan;
}

}  // namespace foucault::section
