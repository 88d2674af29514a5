#pragma once

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/plate/plate_solver.h"
#include "foucault/fem/section/section_solver.h"
#include "foucault/fem/solid/solid_solver.h"
#include "harness.h"

namespace foucault::testing {

inline constexpr double mm = millimetre;
inline const Material aluminium{2e7, 1};

/// A 3 mm plate whose skin is 1.6 mm deep, under a coil of 3.5 mm radius.
inline Setup small_plate() {
  return {{Geometry::plate, 0, {{3 * mm, aluminium}}},
          {0.5 * mm, {{"coil", 2 * mm, 3.5 * mm, 2 * mm, 100, 1}}},
          {{5e3}},
          {{-3, 0, 2}}};
}

/// A 1.2 mm wall whose skin is as deep, round a bore of 8 mm radius.
inline Setup small_tube() {
  return {{Geometry::tube, 8 * mm, {{1.2 * mm, {1e6, 1}}}},
          {0, {{"coil", 6 * mm, 7.3 * mm, 2 * mm, 100, 1}}},
          {{1.8e5}},
          {{-2, 0, 1, 3}}};
}

inline Body rectangle(double left, double right, double top, double bottom, const Material& material = {}) {
  return {CrossSection{{{left, top}, {right, top}, {right, bottom}, {left, bottom}}}, material};
}

inline Response in_3d(const Inspection& inspection) { return solid_method.make(1e-2)->solve(inspection); }
inline Response in_2d(const Inspection& inspection) { return section_method.make(1e-3)->solve(inspection); }

}  // namespace foucault::testing
