#pragma once

#include <filesystem>
#include <vector>

#include "foucault/fem/core/field_map.h"
#include "foucault/inspection/defect.h"

namespace foucault {

/// Writes a .vtu file for ParaView: lengths in millimetres, and the real and imaginary parts and the
/// magnitudes of A, B and J, with the loss density, in SI.
void write_fields(const FieldMap& fields, const std::filesystem::path& file);

/// Flux lines at the instant of peak current, with equal flux between neighbours and the probe at `probe_x`.
/// Over a plate they are those of the sound specimen, and none unless the driven coils share an axis.
std::vector<std::vector<SectionPoint>> flux_lines(const Inspection& inspection, double frequency_hz,
                                                  double probe_x);

}  // namespace foucault
