#include "foucault/fem/section/problem.h"

namespace foucault::section {

Problem problem_of(const Inspection& inspection) {
  Problem problem{inspection.setup};
  std::vector<Body> bodies;
  for (const Feature& feature : inspection.setup.specimen.features) bodies.push_back(feature.body);
  problem.features = static_cast<int>(bodies.size());
  problem.setup.specimen.features.clear();
  bodies.insert(bodies.end(), inspection.defects.begin(), inspection.defects.end());
  problem.bodies = bodies_as<CrossSection>(bodies);
  return problem;
}

Problem features_alone(Problem problem) {
  problem.bodies.resize(problem.features);
  problem.features = 0;
  return problem;
}

}  // namespace foucault::section
