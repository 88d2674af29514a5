#include "foucault/fem/section/mesh/fading.h"

namespace foucault::section {

IncidentFading::IncidentFading(const Problem& problem, const MeshPlan& plan)
    : first_driven_(problem.first_driven()), depths_(problem.setup.specimen.interface_depths()) {
  for (const Layer& layer : problem.setup.specimen.layers)
    skins_.push_back(layer.material.skin_depth(plan.frequency.highest_hz));
  for (const SectionBody& body : problem.bodies) {
    at_body_top_.push_back(plan.is_lit_from_near ? from_surface(bounding_box(body).top) : -infinity);
    at_body_bottom_.push_back(plan.is_lit_from_beyond ? from_surface(bounding_box(body).bottom) : infinity);
  }
}

double IncidentFading::skin(const Region& region) const {
  return region.layer >= 0 && region.body >= first_driven_ ? skins_[region.layer] : infinity;
}

double IncidentFading::at(Point point, const Region& region) const {
  const double here = from_surface(point.imag());
  return std::min(here - at_body_top_[region.body], at_body_bottom_[region.body] - here);
}

double IncidentFading::from_surface(double depth) const {
  double sum = 0;
  for (std::size_t i = 0; i < skins_.size(); ++i)
    sum += (std::clamp(depth, depths_[i], depths_[i + 1]) - depths_[i]) / skins_[i];
  return sum;
}

ScatteredFading::ScatteredFading(const Problem& problem, const MeshPlan& plan, const Outline& outline)
    : problem_(problem),
      plan_(plan),
      source_x_(centre_of(plan.source).real()),
      source_reach_(plan.near_radii * radius_of(plan.source)),
      depths_(problem.setup.specimen.interface_depths()) {
  const IncidentFading sound(problem, plan);
  for (const double depth : depths_)
    to_interface_.push_back(
        std::abs(sound.from_surface(depth) -
                 sound.from_surface(std::clamp(depth, plan.source.top, plan.source.bottom))));
  for (const Outline::Edge& edge : outline.edges)
    if (edge.body >= 0)
      (edge.body < problem.first_driven() ? echoing_edges_ : driven_edges_)
          .push_back({outline.points[edge.from], outline.points[edge.to]});
}

double ScatteredFading::skin(const Region& region) const {
  const double own = region.material(problem_).skin_depth(plan_.frequency.highest_hz);
  // Where features are driven, the same mesh is also solved without the defects.
  return problem_.drives_features()
             ? std::min(own, region.sound(problem_).skin_depth(plan_.frequency.highest_hz))
             : own;
}

double ScatteredFading::at(Point point, const Region& region) const {
  const double per_length = 1 / skin(region);
  double least = infinity;
  for (std::size_t i = 0; i < depths_.size(); ++i)
    least = std::min(least, std::abs(point.imag() - depths_[i]) * per_length + to_interface_[i]);
  // Along a face the energy falls at least as 1/distance.
  const double radii_away = std::abs(point.real() - source_x_) / source_reach_;
  if (radii_away > 1) least += 0.5 * std::log(radii_away);
  if (distance_to_box(point, plan_.focus) * per_length > least) return least;
  const auto skins_from = [&](const std::vector<std::array<Point, 2>>& edges) {
    double nearest = infinity;
    for (const auto& [from, to] : edges) nearest = std::min(nearest, distance_to_segment(point, from, to));
    return nearest * per_length;
  };
  least = std::min(least, skins_from(driven_edges_));
  return echoing_edges_.empty() ? least
                                : std::min(least, skins_from(echoing_edges_) + plan_.spreading_at(point));
}

}  // namespace foucault::section
