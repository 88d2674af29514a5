#pragma once

#include <string>
#include <vector>

#include "foucault/inspection/problem/probe.h"
#include "foucault/inspection/problem/specimen.h"

namespace foucault {

/// A multiple of a drive's frequency, at which the periodic steady state is read. Order 0 is its mean.
struct Harmonic {
  double drive_hz = 0;
  int order = 1;

  [[nodiscard]] double frequency_hz() const { return order * drive_hz; }
  bool operator==(const Harmonic&) const = default;
};

/// How the coils' currents vary in time: as a sinusoid at each of these frequencies in turn.
struct Drive {
  std::vector<double> frequencies_hz;  ///< Of the readings; 0 for a steady field.
  std::vector<Harmonic> harmonics;     ///< What those may be. Empty if each is a drive's own frequency.

  /// What is read at a frequency. An InputError if that is none of `harmonics`.
  [[nodiscard]] Harmonic harmonic_at(double frequency_hz) const;
  bool operator==(const Drive&) const = default;
};

/// Where the probe stands, in the millimetres that the user typed so that outputs repeat them exactly.
struct Scan {
  std::vector<double> x_mm{0.0};
  std::vector<double> z_mm;  ///< Empty for a line at z = 0; else one per x, with x varying fastest.
  bool operator==(const Scan&) const = default;
};

/// Everything about an inspection but its defects.
struct Setup {
  Specimen specimen;
  Probe probe;
  Drive drive;
  Scan scan;
  bool operator==(const Setup&) const = default;
};

/// The same probe with the specimen taken away.
Setup in_air(Setup setup);

/// One reading of the probe.
struct Channel {
  enum class Quantity { impedance, voltage, bx, by, bz };

  std::string name;  ///< Such as "exciter.Z".
  Quantity quantity;
  std::size_t part;  ///< Its index among the probe's coils, or among its sensors.

  [[nodiscard]] bool is_coil() const {
    return quantity == Quantity::impedance || quantity == Quantity::voltage;
  }
};

/// Each coil's Z or V, then each sensor's Bx, By and, over a plate, Bz.
std::vector<Channel> channels_of(const Setup& setup);
std::vector<std::string> channel_names(const Setup& setup);

/// Frequencies times positions times channels.
std::size_t readings_per_case(const Setup& setup);

}  // namespace foucault
