#pragma once

#include <vector>

#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/inspection/scenario.h"

// The rules that join several keys. A broken one is a KeyError.

namespace foucault {

/// Which keys go with which geometry and shape, whatever their values.
void check_key_combinations(ScenarioSpec& spec);

/// That every draw from the ranges gives a probe outside the specimen and defects where they may lie.
void check_extremes(const ScenarioSpec& spec, const std::vector<CaseFamily>& families);

}  // namespace foucault
