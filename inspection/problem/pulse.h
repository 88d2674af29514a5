#pragma once

#include <optional>
#include <vector>

namespace foucault {

/// A drive that is no sinusoid, and the times at which the probe is read.
struct Pulse {
  struct Corner {
    double time = 0;
    double value = 0;  ///< Over the coils' `current`, or over the source's voltage.
    bool operator==(const Corner&) const = default;
  };

  /// Feeds the driven coils in series, so that their current lags by their inductance.
  struct Source {
    double voltage = 0;
    double resistance = 0;  ///< Of the whole circuit.
    bool operator==(const Source&) const = default;
  };

  std::vector<double> times_s;
  /// The waveform runs straight from each to the next; two at one time are a jump. It has held the first
  /// value for ever, and keeps the last.
  std::vector<Corner> corners;
  double period = 0;  ///< If above 0, the corners lie within one period, which has been repeated for ever.
  std::optional<Source> source;  ///< Without one, the waveform is that of the current.
  bool operator==(const Pulse&) const = default;
};

}  // namespace foucault
