#pragma once

#include <string>
#include <vector>

#include "foucault/inspection/problem/frequency.h"
#include "foucault/inspection/problem/probe.h"
#include "foucault/inspection/problem/pulse.h"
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
  std::optional<Pulse> pulse;     ///< In place of the frequencies. The methods in fem never see one,
  std::vector<Frequency> points;  ///< but are asked for these in its place.
  bool operator==(const Drive&) const = default;

  static Drive at(const Frequency& frequency) { return {.points = {frequency}}; }
  /// What a method solves at.
  [[nodiscard]] std::vector<Frequency> frequencies() const {
    return points.empty() ? std::vector<Frequency>(frequencies_hz.begin(), frequencies_hz.end()) : points;
  }
  /// The axis of the readings: times or frequencies.
  [[nodiscard]] const std::vector<double>& samples() const { return pulse ? pulse->times_s : frequencies_hz; }
};

/// Where the probe stands, in the millimetres that the user typed so that outputs repeat them exactly.
struct Scan {
  std::vector<double> x_mm{0.0};
  /// Empty for a line at z = 0; else one per x, with x varying fastest. In a tube the probe turns about the
  /// axis, and this is the arc at Specimen::arc_radius().
  std::vector<double> z_mm;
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
  enum class Quantity { impedance, voltage, bx, by, bz, current };

  std::string name;  ///< Such as "exciter.Z".
  Quantity quantity;
  std::size_t part;  ///< Its index among the probe's coils, or among its sensors, or of its time slot.

  [[nodiscard]] bool is_coil() const {
    return quantity == Quantity::impedance || quantity == Quantity::voltage || quantity == Quantity::current;
  }
};

/// Each coil's Z or V, then each sensor's Bx, By and, over a plate, Bz. Under a pulse every coil reads
/// V, but for the first that a voltage source feeds, which reads the current I.
std::vector<Channel> ports_of(const Setup& setup);
/// What is stored: one for each time slot or, without any, the ports.
std::vector<Channel> channels_of(const Setup& setup);
std::vector<std::string> channel_names(const Setup& setup);
/// What each of channels_of() drives and reads, whether or not the probe has time slots.
std::vector<TimeSlot> slots_of(const Setup& setup);

/// Frequencies or times, times positions times channels.
std::size_t readings_per_case(const Setup& setup);

}  // namespace foucault
