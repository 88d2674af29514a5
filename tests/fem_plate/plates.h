#pragma once

#include "foucault/fem/plate/plate_solver.h"
#include "foucault/support/numbers.h"

namespace foucault::testing {

inline constexpr double mm = millimetre;

/// The first experiment of TEAM Workshop Problem 15, without its slot.
inline Setup team15_setup() {
  return {.geometry = Geometry::plate,
          .frequencies_hz = {900},
          .layers = {{12.22 * mm, {3.06e7, 1}}},
          .probe = {0.88 * mm, {{"coil", 6.15 * mm, 12.4 * mm, 6.15 * mm, 3790, 0.01}}}};
}

/// A void along the scan, from sizes in millimetres.
inline Slot slot_mm(double length, double width, double top, double bottom) {
  return {.length = length * mm, .width = width * mm, .top = top * mm, .bottom = bottom * mm};
}

inline Response solved(const Inspection& inspection, double tolerance = 1e-2) {
  return make_plate_solver(tolerance)->solve(inspection);
}

inline double relative_gap(Complex value, Complex expected) {
  return std::abs(value - expected) / std::abs(expected);
}

}  // namespace foucault::testing
