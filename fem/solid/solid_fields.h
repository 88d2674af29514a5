#pragma once

#include "foucault/fem/core/field_map.h"
#include "foucault/fem/solid/lighting.h"

namespace foucault::solid {

/// The total field in the specimen round the probe and the bodies, on hexahedra.
FieldMap total_fields(const Inspection& inspection, const Frequency& frequency, SurfacePoint probe,
                      Lighting& lighting);

}  // namespace foucault::solid
