#pragma once

#include "foucault/fem/simulate.h"
#include "foucault/inspection/cases/job_size.h"

namespace foucault {

/// How long `simulate` will take on this machine's threads, without its start. It solves a few of the cases,
/// for one to three seconds at most. If all of those fail it throws as `simulate` would, and else it warns of
/// any that do.
double likely_seconds(const Scenario& scenario, const JobSize& job, const SimulateOptions& options = {});

}  // namespace foucault
