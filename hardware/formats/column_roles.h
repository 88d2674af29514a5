#pragma once

#include <optional>
#include <string>

#include "foucault/signals/tables/heading.h"

namespace foucault {

/// What a column of a lab table holds.
struct ColumnRole {
  enum class Kind {
    frequency,
    x,
    z,
    real,
    imaginary,
    magnitude,
    phase,
    inductance,
    quality,
    parallel_inductance,
    parallel_resistance,
    case_name,
    channel,
    repeat,
    x_or_reactance,  ///< A bare "X" or "Z", which only a unit or the other columns can explain.
    z_or_magnitude,
  };

  /// What tells the columns of one reading from those of another.
  struct Source {
    std::string coil;         ///< The "lead" of "lead.R (ohm)".
    double frequency_hz = 0;  ///< That of "R 100 kHz (ohm)"; 0 if the heading has none.
    bool operator==(const Source&) const = default;
  };

  Kind kind;
  bool is_change = false;
  bool is_negated = false;
  Source source;
  std::optional<Unit> unit;

  [[nodiscard]] bool is_value() const { return kind >= Kind::real && kind <= Kind::parallel_resistance; }
  [[nodiscard]] bool needs_unit() const {
    return kind != Kind::quality && (kind < Kind::case_name || kind > Kind::repeat);
  }
  /// Whether its unit is one that such a column can have.
  [[nodiscard]] bool has_fitting_unit() const;
};

/// Nothing for a heading of no interest, such as a time or a temperature.
std::optional<ColumnRole> role_of(const Heading& heading);

}  // namespace foucault
