#pragma once

#include <map>
#include <span>
#include <vector>

#include "foucault/inspection/scenario.h"
#include "foucault/inverse/fit/probe_model.h"

namespace foucault {

/// The lift-off at which the probe's lowest part on the near side touches.
double least_lift_off(const Setup& setup);

/// The ways in which a real probe and its instrument differ from the scenario's, and what each does.
class ProbeErrors {
 public:
  /// What the measurements leave to be found.
  struct Situation {
    std::vector<std::size_t> channels;  ///< Those that are read, by their places in channels_of().
    std::vector<double> frequencies_hz;
    std::vector<Complex> air;  ///< The probe's readings there, by (frequency, channel of channels_of()).
    bool has_stated_lift_off;  ///< In the specimen or in a standard. An unknown one is the true one already.
    bool has_stray_capacitance;  ///< None has been taken out.
  };

  ProbeErrors() = default;
  /// Leaves out what the scenario has as unknowns of its own.
  ProbeErrors(const Scenario& scenario, const Situation& situation);

  [[nodiscard]] const std::vector<fit::ProbeError>& list() const { return list_; }

  // `values` has one for each of the list, or none for the probe as drawn.

  /// Gives the probe its true sizes and lift-off.
  void deform(Setup& setup, std::span<const double> values) const;
  /// What the instrument shows for a whole reading of the deformed probe.
  [[nodiscard]] Complex shown(Complex reading, std::size_t channel, double frequency_hz,
                              std::span<const double> values) const;
  /// Whether the coils are so far from their drawing that a standard's stated numbers must be wrong.
  [[nodiscard]] bool is_beyond_belief(std::span<const double> values) const;

 private:
  enum class Kind {
    lift_off,
    radius,
    winding_width,
    height,
    gain,
    roll_off,
    phase,
    delay,
    inductance,
    capacitance,
    size,
    permeability
  };

  void add(Kind kind, fit::ProbeError error, std::size_t channel = 0);
  void add_sizes(const Scenario& scenario, const Situation& situation);
  void add_cores(const Scenario& scenario);
  void add_electrical(const Scenario& scenario, const Situation& situation);
  [[nodiscard]] double value(Kind kind, std::span<const double> values, std::size_t channel = 0) const;

  std::vector<fit::ProbeError> list_;
  std::map<std::pair<Kind, std::size_t>, std::size_t> places_;  ///< In the list, by kind and channel.
  double highest_hz_ = 1;
};

}  // namespace foucault
