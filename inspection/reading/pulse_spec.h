#pragma once

#include <filesystem>

#include "foucault/inspection/keys/keys.h"
#include "foucault/inspection/problem/pulse.h"

namespace foucault {

struct SetupSpec;

struct PulseSpec {
  std::string waveform;
  Steps times;
  std::optional<double> ramp;
  std::optional<double> period;
  std::optional<double> duty;
  Curve table;
  std::optional<double> voltage;
  std::optional<double> resistance;

  [[nodiscard]] bool is_given() const { return !waveform.empty(); }
};

Keys keys_of(PulseSpec& pulse);

/// Reads the table that a pulse names, and checks that the keys of the drive fit each other.
void complete_drive(SetupSpec& setup, const std::filesystem::path& scenario);

std::optional<Pulse> make_pulse(const PulseSpec& spec);

}  // namespace foucault
