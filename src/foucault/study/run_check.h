#pragma once

#include "foucault/inspection/scenario.h"

namespace foucault::study {

/// Refuses a [study] that its cases cannot serve, before any of them is solved.
void check_study(const Scenario& scenario);

}  // namespace foucault::study
