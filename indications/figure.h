#pragma once

#include <vector>

#include "foucault/support/numbers.h"

namespace foucault::indications {

/// The figure that one indication draws on the screen, from rest to rest.
struct Figure {
  std::vector<Complex> values;
  double step_mm = 0;

  /// With the noise taken down by a filter of that width, which is flat at low frequencies and so keeps the
  /// tips. It has points between the readings too, as a tip seldom falls on one.
  [[nodiscard]] std::vector<Complex> smoothed(double width_mm) const;
};

/// What an analyst measures of a figure.
struct Chord {
  Complex from;
  Complex to;
  bool is_two_sided = false;  ///< As a differential channel's figure is.

  [[nodiscard]] Complex vector() const { return to - from; }
};

/// From tip to tip in the order of the scan, or from the null to the tip where there is only one.
Chord chord_of(const Figure& figure, double smoothing_mm);

/// The variance of a chord, over that of white noise on each reading.
double chord_gain(double smoothing_steps);

/// As analysts read it: clockwise from the left, from 0 to 360.
double phase_deg_of(Complex vector);

}  // namespace foucault::indications
