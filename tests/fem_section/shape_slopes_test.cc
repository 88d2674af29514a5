
#include "sections.h"

namespace foucault::testing {
namespace {

/// Each coordinate of each corner moved in turn, but for those that would leave the surface.
std::vector<Inspection> corner_moves(const SectionInspection& centre) {
  std::vector<Inspection> nearby;
  for (std::size_t i = 0; i < centre.defects[0].polygon.size(); ++i)
    for (const auto coordinate : {&SectionPoint::x, &SectionPoint::depth}) {
      SectionInspection moved = centre;
      SectionPoint& corner = moved.defects[0].polygon[i];
      if (coordinate == &SectionPoint::depth && corner.depth == 0) continue;
      corner.*coordinate += 1e-4 * mm;
      nearby.push_back(moved);
    }
  return nearby;
}

/// The largest gap between the slopes of many moves, by reciprocity, and of each alone, on a morphed mesh.
double slope_error(const SectionInspection& centre) {
  const std::vector<Inspection> nearby = corner_moves(centre);
  const auto solver = section_method.make(1e-3);
  const std::vector<Response> together = solver->solve_nearby(centre, nearby);
  double gap = 0, peak = 0;
  for (std::size_t i = 0; i < nearby.size(); ++i) {
    const std::vector<Response> alone = solver->solve_nearby(centre, {&nearby[i], 1});
    for (std::size_t k = 0; k < alone[0].delta.size(); ++k) {
      const Complex slope = alone[1].delta[k] - alone[0].delta[k];
      gap = std::max(gap, std::abs(together[i + 1].delta[k] - together[0].delta[k] - slope));
      peak = std::max(peak, std::abs(slope));
    }
  }
  return gap / peak;
}

TEST_CASE("slopes by reciprocity are those of a morphed mesh") {
  Random random(18);
  for (int trial = 0; trial < 8; ++trial) {
    SectionInspection inspection = random_inspection(random);
    const bool is_magnetic = inspection.setup.specimen.layers[0].material.relative_permeability > 1;
    if (trial % 2 == 1)
      inspection.defects[0].polygon = {{-2 * mm, 0}, {-mm, 0.8 * mm}, {mm, mm}, {1.5 * mm, 0}};
    if (trial == 2) inspection.defects[0].material = {3e7, 1};
    if (trial == 3)
      inspection.setup.specimen.features = {{"support", rectangle(-mm, 3 * mm, 2.2 * mm, 4 * mm, {5e6, 50})}};
    CAPTURE(trial, is_magnetic);
    // The field is singular at a corner in iron.
    CHECK(slope_error(inspection) < (is_magnetic ? 0.1 : 0.01));
  }
}

}  // namespace
}  // namespace foucault::testing
