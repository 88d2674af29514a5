#pragma once

#include "foucault/fem/section/refinement.h"

namespace foucault::section {

/// What solve_together() gives, with the cores among the bodies and a mesh for each position.
Refined solve_position_by_position(std::span<const Problem> problems, const MergedScan& scan,
                                   const Task& task, const Judge& judge);

}  // namespace foucault::section
