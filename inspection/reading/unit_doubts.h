#pragma once

#include "foucault/inspection/reading/scenario_spec.h"

namespace foucault {

/// Numbers that are valid, but look as if they were typed in another unit. Each kind is named once.
std::vector<std::string> unit_doubts(const ScenarioSpec& spec);

}  // namespace foucault
