#pragma once

#include "foucault/jobs/jobs.h"

namespace foucault::jobs {

const LabSolver& lab_solver();

/// That of the first operand, at any --tolerance.
Scenario scenario_to_solve(const Request& request);

Findings invert(const Request& request);
/// Into the folder --output.
Findings run_study(const Request& request);

}  // namespace foucault::jobs
