#pragma once

#include <optional>
#include <utility>

#include "foucault/signals/signals.h"

namespace foucault {

/// Those of the wanted times that a trace has, or that lie where it is dense enough to be interpolated.
std::vector<double> covered_times(const std::vector<double>& wanted, std::vector<double> available);

/// The traces at some of their `covered_times`, by a cubic spline.
Signals at_times(const Signals& traces, const std::vector<double>& times_s);

/// What is done to traces as they come in, in this order.
struct TimeCorrections {
  /// Neighbouring gates, each as long as the last by one ratio.
  struct Gates {
    double first_s = 0;
    double last_s = 0;
    std::size_t count = 0;
  };

  std::optional<double> trigger_s;  ///< The time in the file that becomes t = 0.
  /// Each trace's mean between these times is its amplifier's offset.
  std::optional<std::pair<double, double>> zero_s;
  std::optional<Gates> gates;
  std::optional<double> speed_mm_per_s;  ///< Makes a scan of a hand probe's trace.

  [[nodiscard]] bool is_empty() const { return !trigger_s && !zero_s && !gates && !speed_mm_per_s; }
};

void correct_times(Signals& traces, const TimeCorrections& corrections);

}  // namespace foucault
