#pragma once

#include "foucault/fem/core/field_map.h"
#include "foucault/fem/plate/grid/slot_plan.h"
#include "foucault/fem/plate/incident/probe_field.h"

namespace foucault::plate {

/// The total field at the setup's one frequency, on hexahedra round the probe and the slots.
FieldMap slot_field(const Setup& setup, const SlotPlan& plan, SurfacePoint probe, WindingCache& cache);

}  // namespace foucault::plate
