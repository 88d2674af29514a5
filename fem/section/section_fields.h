#pragma once

#include "foucault/fem/core/field_map.h"
#include "foucault/fem/section/probe_fields.h"
#include "foucault/fem/section/problem.h"

namespace foucault::section {

/// The total field round the probe and the bodies, with the probe at `x`.
FieldMap total_fields(const Problem& problem, const Frequency& frequency, double x, double tolerance,
                      ProbeFields& fields);

}  // namespace foucault::section
