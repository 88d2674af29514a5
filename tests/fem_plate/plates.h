#pragma once

#include "foucault/fem/plate/plate_solver.h"
#include "foucault/fem/plate/problem.h"
#include "foucault/support/numbers.h"
#include "inspection_of.h"

namespace foucault::testing {

using plate::FilledSlot;
using PlateInspection = InspectionOf<Slot>;

inline constexpr double mm = millimetre;

/// The first experiment of TEAM Workshop Problem 15, without its slot.
inline Setup team15_setup() {
  return {.specimen = {.geometry = Geometry::plate, .layers = {{12.22 * mm, {3.06e7, 1}}}},
          .probe = {0.88 * mm, {{"coil", 6.15 * mm, 12.4 * mm, 6.15 * mm, 3790, 0.01}}},
          .drive = {{900}}};
}

/// A void along the scan, from sizes in millimetres.
inline FilledSlot slot_mm(double length, double width, double top, double bottom) {
  return {{.length = length * mm, .width = width * mm, .top = top * mm, .bottom = bottom * mm}};
}

inline Response solved(const Inspection& inspection, double tolerance = 1e-2) {
  return plate_method.make(tolerance)->solve(inspection);
}

inline double relative_gap(Complex value, Complex expected) {
  return std::abs(value - expected) / std::abs(expected);
}

}  // namespace foucault::testing
