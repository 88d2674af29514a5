#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace foucault {

/// A column's title, taken apart. For "ΔL (µH)": key "delta_l_uh", name "delta_l", unit "uH".
struct Heading {
  std::string text;  ///< As typed.
  std::string key;   ///< All of it, in snake case.
  std::string name;  ///< The key without the unit.
  std::string unit;  ///< In ASCII and in its own letter case; empty if there is none.
  /// Of "R 100 kHz (ohm)", whose name is "r". NaN if it is unclear, as "1,000 Hz" is.
  std::optional<double> frequency_hz;
};

/// The unit may stand in brackets, after a slash or as the last word.
Heading parse_heading(std::string_view text);

struct Unit {
  enum class Dimension {
    frequency,
    length,
    resistance,
    inductance,
    angle,
    voltage,
    flux_density,
    capacitance,
    conductance
  };

  Dimension dimension;
  double scale;  ///< To hertz, millimetres, ohms, henries, radians, volts, tesla, farads or siemens.
};

/// Letter case counts only where both readings are plausible, as in mohm and MOhm.
std::optional<Unit> parse_unit(std::string_view text);

bool is_length(const Heading& heading);

}  // namespace foucault
