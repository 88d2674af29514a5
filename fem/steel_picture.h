#pragma once

#include <vector>

#include "foucault/fem/core/field_map.h"
#include "foucault/inspection/problem/specimen.h"

namespace foucault {

struct SteelPixel {
  SectionPoint place;
  double peak_b = not_a_number;  ///< Both are NaN where the material is linear.
  double differential_permeability = not_a_number;
};

/// A field map's place in the cross-section.
SectionPoint section_point(const Specimen& specimen, const std::array<double, 3>& position);

/// The state of the steel at the middles of a raster over a window, row by row.
std::vector<SteelPixel> steel_picture(const FieldMap& fields, const Specimen& specimen,
                                      const SectionBox& window, int columns, int rows);

}  // namespace foucault
