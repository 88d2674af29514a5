#pragma once

#include "foucault/inspection/problem/inspection.h"
#include "foucault/inspection/reading/scenario_spec.h"

// From a scenario's keys to what a solver is given. Whatever does not fit is a KeyError.

namespace foucault {

Setup make_setup(const SetupSpec& spec, const Values& values);
/// The gap between the inspected surface and the nearest coil or sensor.
double probe_clearance(const Setup& setup);

}  // namespace foucault
