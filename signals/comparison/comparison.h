#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/support/progress.h"

namespace foucault {

struct ComparisonOptions {
  /// The simulated case for all measured ones. By default cases pair by name, group or label.
  std::optional<std::string> case_name;
  // What may be fitted to the simulation: one gain and phase per channel, one shift, an offset per scan.
  bool fit_gain = false;
  bool fit_phase = false;
  bool fit_shift = false;
  bool fit_offset = false;
};

/// Simulation minus measurement, over the measurement's largest magnitude.
struct Agreement {
  std::size_t points = 0;
  double rms_of_peak = 0;
  double max_of_peak = 0;
  double peak_error = 0;       ///< Of the largest magnitude, with its sign.
  double phase_error_deg = 0;  ///< Where the measurement peaks; NaN if only one part was compared.
};

struct Comparison {
  enum class Quantity { change, change_from_air, whole_reading };

  /// One scan or, where there is one position, one sweep or trace over time.
  struct Curve {
    std::size_t case_index = 0;
    std::optional<std::size_t> frequency;
    std::size_t channel = 0;
    Agreement agreement;
  };

  /// One channel at one frequency, or in one band of a sweep, over all cases.
  struct Part {
    std::string channel;
    double lowest_hz = 0;  ///< Or seconds, as is the next.
    double highest_hz = 0;
    double rms_of_peak = 0;  ///< Less the noise, and over the part's own peak.
    bool is_over_time = false;

    [[nodiscard]] std::string name() const;
  };

  struct FittedNumber {
    std::string name;  ///< Such as "shift_mm" or "coil.Z.gain".
    double value = 0;
  };

  Quantity quantity = Quantity::change;
  /// Both on the measurement's grid and in its order of cases. `delta` holds what was compared, else NaN.
  Signals simulated;
  Signals measured;
  /// Over all points. Of impedances, voltages and flux densities, the kind that agrees worst.
  Agreement overall;
  /// A defect hardly counts in whole readings, so there its scans are also compared less their means.
  std::optional<Agreement> variation;
  /// The overall figures see little but the strongest frequency and channel. This may be of the variation.
  std::optional<Part> worst_part;
  std::vector<Curve> curves;
  std::vector<FittedNumber> fitted;
  std::size_t points_left_out = 0;  ///< Measured, but not simulated.

  [[nodiscard]] std::string quantity_name() const;
  /// The largest RMS error, overall, of the variation or of a part: what a limit should be set against.
  [[nodiscard]] double worst_rms_of_peak() const;
};

/// For each measured case, the simulated one that it is compared with, if any.
std::vector<std::optional<std::size_t>> pair_cases(const Signals& simulated, const Signals& measured,
                                                   const ComparisonOptions& options);

/// Whether the measurement is a change from air, so that the simulation needs `subtract_reference` with its
/// own reading in air first. A measured change counts as one where the simulated specimen is sound.
bool needs_simulated_air(const Signals& simulated, const Signals& measured);

/// Interpolates the simulation to the measured positions and, within a dense sweep, frequencies.
Comparison compare(const Signals& simulated, const Signals& measured, const ComparisonOptions& options = {},
                   const Progress& progress = {});

}  // namespace foucault
