#pragma once

#include <optional>
#include <span>

#include "foucault/signals/signals.h"

namespace foucault {

/// A real trace at rising times.
struct PulseTrace {
  std::vector<double> times_s;
  std::vector<double> values;

  /// The scatter of one reading, as the faintest ones show it.
  [[nodiscard]] double noise() const;
};

/// What was read of a case's change, or of its whole readings.
PulseTrace pulse_trace(const Signals& signals, std::size_t case_index, std::size_t position,
                       std::size_t channel, bool is_change);

/// What inspectors read from a trace. Each is absent where the trace does not show it above its noise.
struct PulseFeatures {
  std::optional<double> peak;  ///< With its sign.
  std::optional<double> time_to_peak_s;
  std::optional<double> zero_crossing_s;   ///< The first after the peak, or else the last before it.
  std::optional<double> decay_rate_per_s;  ///< -d ln|signal| / dt, where that times t is largest.
};

PulseFeatures features_of(const PulseTrace& trace);

/// The time at which a channel's traces at several lift-offs cross, which are the cases of `lift_offs`.
std::optional<double> lift_off_intersection(const Signals& lift_offs, std::size_t channel);

struct PulseSummary {
  std::size_t case_index = 0;
  std::size_t position = 0;
  std::size_t channel = 0;
  bool is_change = false;
  PulseFeatures features;
  std::optional<double> intersection_s;
  std::optional<double> at_intersection;  ///< The trace's value then.
};

struct PulseSummaryOptions {
  bool of_whole_readings = false;  ///< Even where a case has a change.
  bool at_all_positions = false;   ///< Else at the one where a case's trace is largest.
  std::optional<Signals> lift_offs;
};

/// For each case and channel. Signals that are no pulses are an InputError.
std::vector<PulseSummary> summarise_pulses(const Signals& signals, const PulseSummaryOptions& options = {});

/// Whether they are real traces over time, as against phasors.
bool are_pulses(const Signals& signals);

}  // namespace foucault
