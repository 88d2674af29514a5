#include "foucault/fem/section/mesh/fading.h"

namespace foucault::section {

IncidentFading::IncidentFading(const Problem& problem, double frequency_hz)
    : depths_(problem.setup.specimen.interface_depths()) {
  for (const Layer& layer : problem.setup.specimen.layers)
    skins_.push_back(layer.material.skin_depth(frequency_hz));
  for (const Flaw& flaw : problem.flaws) at_flaw_top_.push_back(from_surface(bounding_box(flaw).top));
}

double IncidentFading::skin(const Region& region) const {
  return region.layer >= 0 && region.flaw >= 0 ? skins_[region.layer] : infinity;
}

double IncidentFading::at(Point point, const Region& region) const {
  return from_surface(point.imag()) - at_flaw_top_[region.flaw];
}

double IncidentFading::from_surface(double depth) const {
  double sum = 0;
  for (std::size_t i = 0; i < skins_.size(); ++i)
    sum += (std::clamp(depth, depths_[i], depths_[i + 1]) - depths_[i]) / skins_[i];
  return sum;
}

ScatteredFading::ScatteredFading(const Problem& problem, const MeshPlan& plan, const Outline& outline)
    : inspection_(problem), plan_(plan), depths_(problem.setup.specimen.interface_depths()) {
  const IncidentFading sound(problem, plan.frequency_hz);
  for (const double depth : depths_)
    to_interface_.push_back(
        std::abs(sound.from_surface(depth) -
                 sound.from_surface(std::clamp(depth, plan.focus.top, plan.focus.bottom))));
  for (const Outline::Edge& edge : outline.edges)
    if (edge.flaw >= 0) flaw_edges_.push_back({outline.points[edge.from], outline.points[edge.to]});
}

double ScatteredFading::skin(const Region& region) const {
  return region.material(inspection_).skin_depth(plan_.frequency_hz);
}

double ScatteredFading::at(Point point, const Region& region) const {
  const double per_length = 1 / skin(region);
  double least = infinity;
  for (std::size_t i = 0; i < depths_.size(); ++i)
    least = std::min(least, std::abs(point.imag() - depths_[i]) * per_length + to_interface_[i]);
  // Along a face the energy falls at least as 1/distance.
  const double radii_away = std::abs(point.real() - plan_.centre().real()) / plan_.near_radius();
  if (radii_away > 1) least += 0.5 * std::log(radii_away);
  if (distance_to_box(point, plan_.focus) * per_length > least) return least;
  for (const auto& [from, to] : flaw_edges_)
    least = std::min(least, distance_to_segment(point, from, to) * per_length);
  return least;
}

}  // namespace foucault::section
