#pragma once

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/section/section_solver.h"
#include "foucault/support/random.h"
#include "harness.h"
#include "inspection_of.h"

namespace foucault::testing {

inline constexpr double mm = millimetre;

using SectionInspection = InspectionOf<CrossSection>;

inline BodyOf<CrossSection> rectangle(double left, double right, double top, double bottom,
                                      const Material& material = {}) {
  return {CrossSection{{{left, top}, {right, top}, {right, bottom}, {left, bottom}}}, material};
}

/// One driven coil of 4 mm radius, 0.5 mm from a 2 mm wall, at five positions.
inline SectionInspection simple_inspection(Geometry geometry, const Material& metal, double frequency_hz) {
  return {{{geometry, geometry == Geometry::tube ? 4.5 * mm : 0, {{2 * mm, metal}}},
           {0.5 * mm, {{"driver", 3 * mm, 4 * mm, 1.5 * mm, 50, 0.1}}, {}},
           {{frequency_hz}},
           {{-4, -2, 0, 2, 4}}}};
}

/// Planar or tube, magnetic or not, with a lopsided triangular void.
inline SectionInspection random_inspection(Random& random) {
  const Geometry geometry = random.below(2) == 0 ? Geometry::planar : Geometry::tube;
  const Material metal{random.log_uniform(1e6, 5e7), random.below(2) == 0 ? 1 : random.log_uniform(2, 500)};
  SectionInspection inspection =
      simple_inspection(geometry, metal, random.log_uniform(1e2, 1e5) / metal.relative_permeability);
  inspection.defects = {{CrossSection{{{random.uniform(-2, -1) * mm, random.uniform(0.1, 0.5) * mm},
                                       {random.uniform(0.5, 2) * mm, random.uniform(0.2, 0.8) * mm},
                                       {random.uniform(-1, 1) * mm, random.uniform(1, 1.9) * mm}}}}};
  return inspection;
}

inline Response solve_section(const Inspection& inspection, double tolerance = 1e-3) {
  return section_method.make(tolerance)->solve(inspection);
}

inline double relative_gap(Complex value, Complex expected) { return std::abs(value / expected - 1.0); }

}  // namespace foucault::testing
