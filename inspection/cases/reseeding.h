#pragma once

#include "foucault/inspection/scenario.h"

namespace foucault {

/// The same scenario, whose ranges and free outlines are drawn anew.
Scenario with_seed(const Scenario& scenario, std::uint64_t seed);

}  // namespace foucault
