#pragma once

#include <filesystem>
#include <vector>

#include "foucault/fem/core/field_map.h"
#include "foucault/inspection/problem/inspection.h"

namespace foucault {

/// Writes a .vtu file for ParaView: lengths in millimetres, and the real and imaginary parts and the
/// magnitudes of A, B and J, with the loss density and in 2D the permeability, in SI.
void write_fields(const FieldMap& fields, const std::filesystem::path& file);
/// The same for the real fields of one instant.
void write_instant(const FieldMap& fields, const std::filesystem::path& file);

struct FluxLines {
  std::vector<std::vector<SectionPoint>> lines;
  /// 0 for lines at the instant of peak current, with equal flux between neighbours. Where those would not
  /// reach a tube's pick-up, they are lines of equal amplitude instead, so many to each factor of ten.
  int per_decade = 0;
  double frequency_hz = 0;  ///< Of the field that is drawn: the fundamental, or 0 beside a bias.
  FieldMap fields;
};

/// With the probe at `probe_x`. Over a plate they are those of the sound specimen, and none unless the driven
/// coils share an axis.
FluxLines flux_lines(const Inspection& inspection, double frequency_hz, double probe_x);

}  // namespace foucault
