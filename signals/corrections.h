#pragma once

#include <optional>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/support/progress.h"

// Corrections of measured signals. Each is recorded with the cases and in the history, and refuses signals
// that it does not fit.
namespace foucault {

/// The whole reading at an index: base + delta, or NaN if the base is not known.
inline Complex whole_reading(const Signals& signals, std::size_t index) {
  return signals.base[index] + signals.delta[index];
}

/// Whether these are whole readings that no reference has yet split: a known base and no delta anywhere.
bool is_absolute(const Signals& signals);
/// Likewise for one case.
bool is_absolute(const Signals& signals, std::size_t case_index);

/// Makes `base` the reference and `delta` the whole reading minus it. The reference's repeats are averaged,
/// and one taken at a single position serves all. What the cases have lost of stray capacitance and wire
/// resistance, it loses too.
void subtract_reference(Signals& signals, const Signals& reference, Reference kind);

/// A real coil in air: wire resistance and inductance in series, with a stray capacitance across both.
struct CoilCircuit {
  double resistance = 0;
  double inductance = 0;
  double capacitance = 0;

  /// Infinite without capacitance.
  [[nodiscard]] double resonance_hz() const;
};

/// Fits the circuit to a sweep of one coil in air. The capacitance is 0 unless the sweep shows it clearly.
CoilCircuit fit_coil_circuit(const Signals& air);

/// Takes a parallel capacitance out of the impedances. A case that has lost one already is refused.
void remove_stray_capacitance(Signals& signals, double farad);

/// Takes a series resistance out of the impedances' base, as simulated coils have none. A case that
/// has lost one already is refused.
void remove_wire_resistance(Signals& signals, double ohm);

/// Takes out of each case's change from air the resistance that remains towards zero frequency, where metal
/// adds none: the wire was warmer or cooler than in the reference.
void remove_resistance_drift(Signals& signals);

/// The share of a scan at each end that is taken for sound metal.
inline constexpr double usual_baseline_ends = 0.1;

/// Takes the straight line through each scan's two ends as its base. An end is `end_fraction` of the length.
void subtract_baseline(Signals& signals, double end_fraction = usual_baseline_ends);

/// Scales and turns `delta`, per frequency and channel, by the factor that best lays the measured scan of a
/// reference notch over its `expected` (simulated) one.
void calibrate_on_notch(Signals& signals, const Signals& measured_notch, const Signals& expected);

/// What to correct; `correct` applies it in the right order.
struct Corrections {
  std::optional<Signals> air;
  std::optional<Signals> sound_metal;
  bool fit_stray_capacitance = false;  ///< From `air`.
  std::optional<double> stray_capacitance;
  bool fit_wire_resistance = false;  ///< From `air`.
  std::optional<double> wire_resistance;
  bool resistance_drift = false;
  bool baseline = false;
  std::optional<Signals> measured_notch;  ///< Gets the same corrections before it calibrates.
  std::optional<Signals> expected_notch;
};

/// Warns of a stray capacitance that `air` shows to matter and that is left in.
void correct(Signals& signals, const Corrections& corrections, const Progress& progress = {});

}  // namespace foucault
