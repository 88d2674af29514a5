#include "foucault/fem/section/problem.h"

#include "foucault/fem/section/incident/bars.h"

namespace foucault::section {
namespace {

/// The same probe in the form that is quickest to solve.
void simplify_probe(Setup& setup) {
  Probe& probe = setup.probe;
  // Under a tilted probe, a core of air may still be what sets the gap.
  if (probe.tilt == 0)
    std::erase_if(probe.cores, [](const Core& core) { return core.material == Material{}; });
  if (!setup.specimen.is_solid_rod() || !setup.specimen.layers.empty()) return;
  // With its rod taken away, a probe lies in any bore that is wide enough.
  double reach = 0;
  for (const ProbePiece& piece : pieces_of(setup))
    reach = std::max(reach, piece.is_coaxial ? piece.outer_radius : -(probe.lift_off + piece.place.y));
  setup.specimen.tube_inner_radius = 2 * reach;
  probe.lift_off += 2 * reach;
}

}  // namespace

Problem problem_of(const Inspection& inspection) {
  Problem problem{inspection.setup};
  simplify_probe(problem.setup);
  std::vector<Body> bodies;
  for (const Feature& feature : inspection.setup.specimen.features) bodies.push_back(feature.body);
  problem.features = static_cast<int>(bodies.size());
  problem.setup.specimen.features.clear();
  bodies.insert(bodies.end(), inspection.defects.begin(), inspection.defects.end());
  problem.bodies = bodies_as<CrossSection>(bodies);
  return problem;
}

Problem with_cores_as_features(Problem problem, double x) {
  std::vector<SectionBody> bodies;
  for (const CoreBars& core : core_bars(problem.setup))
    for (const Bar& bar : core.bars) bodies.push_back(bar.body(x, core.material));
  problem.bodies.insert(problem.bodies.begin(), bodies.begin(), bodies.end());
  problem.features += static_cast<int>(bodies.size());
  for (Core& core : problem.setup.probe.cores) core.material = {};
  return problem;
}

Problem features_alone(Problem problem) {
  problem.bodies.resize(problem.features);
  problem.features = 0;
  return problem;
}

}  // namespace foucault::section
