#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/inspection/keys/keys.h"

namespace foucault {

/// The size of a disturbance: in the unit of each kind of channel, plus a share of the channel's usual peak.
struct Disturbance {
  double ohm = 0;
  double volt = 0;
  double tesla = 0;
  double of_peak = 0;
};

/// How the real probe and part differ from their drawing. A scan's channels and frequencies share each error.
struct WrongProbe {
  double lift_off_mm = 0;
  double size = 0;
  double gain = 0;
  double phase_deg = 0;
  double shape = 0;
  bool operator==(const WrongProbe&) const = default;
};

/// What a real measurement adds to a simulated scan. Each number is a standard deviation. On a careful bench,
/// an effect that is left at 0 has that bench's size.
struct MeasurementEffects {
  std::string bench = "auto";
  std::size_t repeats = 1;
  Disturbance noise;
  Disturbance offset;
  Disturbance drift;
  double gain = 0;
  double phase_deg = 0;
  double shift_mm = 0;
  double jitter_mm = 0;
  double wobble_mm = 0;
  double missing_share = 0;
  double defect_size = 0;
  WrongProbe probe;
  double tilt_deg = 0;
  double eccentricity_mm = 0;
};

/// What the stated effects are added to.
enum class Bench { automatic, careful, ideal };
inline const std::vector<std::string_view> bench_names{"auto", "careful", "ideal"};

Keys keys_of(WrongProbe& errors);
Keys keys_of(MeasurementEffects& effects);

}  // namespace foucault
