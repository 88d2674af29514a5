#include "foucault/inspection/measurement_effects.h"

namespace foucault {

Keys keys_of(WrongProbe& errors) {
  return {
      {"lift_off_mm", &errors.lift_off_mm, "The error of the probe's mean gap.", {0, 10}},
      {"size", &errors.size, "The relative error of its size, which widens or narrows a signal.", {0, 0.2}},
      {"gain", &errors.gain, "The relative error of its sensitivity, as from its turns.", {0, 1}},
      {"phase_deg", &errors.phase_deg, "A turn of all signals, as from a cable or the metal.", {0, 180}},
      {"shape", &errors.shape, "A smooth error of a signal's shape, as a share of its peak.", {0, 1}},
  };
}

Keys keys_of(MeasurementEffects& effects) {
  return {
      {"bench",
       &effects.bench,
       "`careful` gives each effect that is left at 0 the size that it has on a careful bench. `ideal` adds "
       "only those that are stated, and its model flags every measured scan. `auto` is `careful` for "
       "simulated cases.",
       {},
       bench_names},
      {"repeats", &effects.repeats, "How many times each training case is scanned.", {1, 10000}},
      {"noise_ohm", &effects.noise.ohm, "White noise on each part of an impedance.", zero_or_more},
      {"noise_v", &effects.noise.volt, "The same on a pick-up's voltage.", zero_or_more},
      {"noise_t", &effects.noise.tesla, "The same on a flux density.", zero_or_more},
      {"noise_of_peak", &effects.noise.of_peak,
       "The same on every channel, as a share of its median peak over the training cases.", zero_or_more},
      {"offset_ohm", &effects.offset.ohm, "A constant added to each scan of an impedance.", zero_or_more},
      {"offset_v", &effects.offset.volt, "The same for a voltage.", zero_or_more},
      {"offset_t", &effects.offset.tesla, "The same for a flux density.", zero_or_more},
      {"offset_of_peak", &effects.offset.of_peak, "The same as a share of the median peak.", zero_or_more},
      {"drift_ohm", &effects.drift.ohm, "A steady change of an impedance from a scan's start to its end.",
       zero_or_more},
      {"drift_v", &effects.drift.volt, "The same for a voltage.", zero_or_more},
      {"drift_t", &effects.drift.tesla, "The same for a flux density.", zero_or_more},
      {"drift_of_peak", &effects.drift.of_peak, "The same as a share of the median peak.", zero_or_more},
      {"gain", &effects.gain, "The relative gain error of each scan, channel and frequency.", {0, 1}},
      {"phase_deg", &effects.phase_deg, "Its phase error.", {0, 180}},
      {"shift_mm", &effects.shift_mm, "A position error shared by a whole scan.", zero_or_more},
      {"jitter_mm", &effects.jitter_mm, "A position error of each reading.", zero_or_more},
      {"wobble_mm", &effects.wobble_mm, "Lift-off that varies along the scan, slowly or quickly.", {0, 10}},
      {"tilt_deg",
       &effects.tilt_deg,
       "Tilt about z that varies along the scan. No bench adds it unasked.",
       {0, 10}},
      {"eccentricity_mm",
       &effects.eccentricity_mm,
       "Likewise, the probe's distance from a tube's axis.",
       {0, 10}},
      {"missing_share", &effects.missing_share, "The share of readings that are lost and bridged.", {0, 0.5}},
      {"defect_size",
       &effects.defect_size,
       "The share by which a real defect acts larger or smaller than a drawn one. It widens the intervals of "
       "sizes.",
       {0, 1}},
      {"probe", table(effects.probe), "How the real probe differs from its drawing, in each scan anew."},
  };
}

}  // namespace foucault
