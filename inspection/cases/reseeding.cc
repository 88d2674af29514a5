#include "foucault/inspection/cases/reseeding.h"

#include "foucault/inspection/reading/scenario_content.h"

namespace foucault {

Scenario with_seed(const Scenario& scenario, std::uint64_t seed) {
  auto changed = std::make_shared<Scenario::Content>(Scenario::Content::of(scenario));
  changed->spec.seed = seed;
  return Scenario(std::move(changed));
}

}  // namespace foucault
