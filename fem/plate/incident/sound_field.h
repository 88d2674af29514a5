#pragma once

#include <vector>

#include "foucault/fem/core/field_map.h"
#include "foucault/fem/core/surface_point.h"
#include "foucault/fem/plate/fields/field_lattice.h"
#include "foucault/inspection/problem/setup.h"

namespace foucault::plate {

/// A and B of the driven coils over the sound plate, over (point, depth).
std::vector<FieldSample> sound_field(const Setup& setup, const Frequency& frequency, SurfacePoint probe,
                                     const std::vector<SurfacePoint>& points,
                                     const std::vector<Station>& depths);

/// The field of the sound plate in the upright plane along x through the first driven coil's axis.
FieldMap sound_section(const Setup& setup, const Frequency& frequency, SurfacePoint probe);

}  // namespace foucault::plate
