#pragma once

#include <optional>
#include <string>

#include "foucault/hardware/formats/measures.h"
#include "foucault/signals/tables/heading.h"

namespace foucault {

/// What a word such as "R" stands for, which may depend on the instrument.
struct Meanings {
  Measure usual = Measure::phasor;
  Measure in_parallel = usual;  ///< On a meter that was set to the parallel circuit.
  Measure on_lock_in = usual;
  /// The word heads other things too, as "Amplitude" and "Angle" do.
  bool is_vague = false;
  bool shows_lock_in = false;  ///< Only a lock-in calls the imaginary part Y.
};

/// What a column of a lab table holds, as far as its heading tells.
struct ColumnRole {
  enum class Kind {
    frequency,
    x,
    z,
    value,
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

  Kind kind = Kind::value;
  Meanings meanings;  ///< Of a value.
  bool is_change = false;
  bool is_negated = false;
  Source source;
  std::string
      prefix;  ///< The "demod_1" of "Demod 1 X (V)". Such columns count where there are no plain ones.
  std::optional<Unit> unit;

  [[nodiscard]] bool is_value() const { return kind == Kind::value; }
  [[nodiscard]] bool is_open() const { return kind >= Kind::x_or_reactance; }
  [[nodiscard]] bool measures(Measure measure) const { return is_value() && meanings.usual == measure; }
  [[nodiscard]] bool is_ratio() const { return measures(Measure::quality) || measures(Measure::dissipation); }
  [[nodiscard]] bool is_reactive() const {
    return !meanings.shows_lock_in && (measures(Measure::imaginary) || measures(Measure::inductance) ||
                                       measures(Measure::parallel_inductance));
  }
  /// Whether its unit, or its lack of one, is what such a column can have.
  [[nodiscard]] bool has_fitting_unit() const;
};

/// Nothing for a heading of no interest, such as a time or a temperature.
std::optional<ColumnRole> role_of(const Heading& heading);

/// For a column whose cells are complex numbers, whatever it is called.
std::optional<ColumnRole> role_of_complex(const Heading& heading);

/// Whether a frequency or a position with this prefix is the scan's own, as "Stage X" is and "Notch X" is
/// not.
bool is_of_the_scan(const std::string& prefix);

}  // namespace foucault
