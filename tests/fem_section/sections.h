#pragma once

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/section/section_solver.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault::testing {

inline constexpr double mm = millimetre;

inline Flaw rectangle(double left, double right, double top, double bottom, Material material = {}) {
  return {{{left, top}, {right, top}, {right, bottom}, {left, bottom}}, {}, material};
}

/// One driven coil of 4 mm radius, 0.5 mm from a 2 mm wall, at five positions.
inline Inspection simple_inspection(Geometry geometry, Material metal, double frequency_hz) {
  return {{geometry,
           {frequency_hz},
           geometry == Geometry::tube ? 4.5 * mm : 0,
           {{2 * mm, metal}},
           {0.5 * mm, {{"driver", 3 * mm, 4 * mm, 1.5 * mm, 50, 0.1}}, {}},
           {{-4, -2, 0, 2, 4}}}};
}

/// Planar or tube, magnetic or not, with a lopsided triangular void.
inline Inspection random_inspection(Random& random) {
  const Geometry geometry = random.below(2) == 0 ? Geometry::planar : Geometry::tube;
  const Material metal{random.log_uniform(1e6, 5e7), random.below(2) == 0 ? 1 : random.log_uniform(2, 500)};
  Inspection inspection =
      simple_inspection(geometry, metal, random.log_uniform(1e2, 1e5) / metal.relative_permeability);
  inspection.flaws = {{{{random.uniform(-2, -1) * mm, random.uniform(0.1, 0.5) * mm},
                        {random.uniform(0.5, 2) * mm, random.uniform(0.2, 0.8) * mm},
                        {random.uniform(-1, 1) * mm, random.uniform(1, 1.9) * mm}}}};
  return inspection;
}

inline Response solve_section(const Inspection& inspection, double tolerance = 1e-3) {
  return make_section_solver(tolerance)->solve(inspection);
}

inline double relative_gap(Complex value, Complex expected) { return std::abs(value / expected - 1.0); }

}  // namespace foucault::testing
