#pragma once

#include "foucault/fem/core/field_map.h"
#include "foucault/fem/nonlinear/scan/station.h"

namespace foucault::nonlinear {

/// One harmonic of the total field round the probe, which stands at x. The losses are those of all harmonics.
FieldMap periodic_fields(const Inspection& inspection, Harmonic harmonic, double x,
                         section::Accuracy accuracy, Workspaces& workspaces);

}  // namespace foucault::nonlinear
