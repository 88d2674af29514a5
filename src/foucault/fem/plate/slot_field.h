#pragma once

#include "foucault/fem/core/field_map.h"
#include "foucault/fem/plate/probe_field.h"
#include "foucault/fem/plate/slot_plan.h"

namespace foucault::plate {

/// The total field at the setup's one frequency, on hexahedra round the probe and the slots.
FieldMap slot_field(const Setup& setup, const SlotPlan& plan, SurfacePoint probe, WindingCache& cache);

}  // namespace foucault::plate
