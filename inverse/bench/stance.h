#pragma once

#include <vector>

#include "foucault/inspection/measurement_effects.h"
#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/signals/signals.h"

namespace foucault::inverse {

/// What tilting the probe, or moving it off a tube's axis, does to the gap under each channel. Learning
/// cannot solve, so that gap stands for them: the stored lift-off slopes then give their signal.
class Stance {
 public:
  /// From the scenario that the signals carry. Effects that their probe cannot have are an InputError.
  Stance(const Signals& signals, const MeasurementEffects& effects);

  struct Gaps {
    double at_defect_mm = 0;
    double over_sound_mm = 0;  ///< The even gap that changes the sound specimen's reading as much.
  };
  /// The eccentricity's real part points at the defect.
  [[nodiscard]] Gaps gaps(std::size_t channel, double tilt, Complex eccentricity_mm) const;

 private:
  struct Lever {
    Placement place;
    bool is_coaxial = false;
    double reach_mm = 0;  ///< Of a bobbin: the gap over which its coupling to the wall falls to 1/e.
  };

  std::vector<Lever> levers_;           // by channel
  std::array<double, 2> rocking_mm_{};  // how far x = 0 rises for each radian of tilt, backwards and forwards
  bool has_local_defects_ = false;
};

}  // namespace foucault::inverse
