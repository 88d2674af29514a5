#pragma once

#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/processing/times.h"

namespace foucault {

/// What a file does not say itself.
struct ImportOptions {
  /// What a table's real traces are: its rows, or its columns as cases or as channels.
  enum class Traces { rows, cases, channels };

  /// Headings to use for the file's own. Either one per column ("x_mm", "r_ohm", "-" to skip), or only those
  /// to change, by heading or by number from 1 ("Ch A=r_ohm", "3=x_ohm").
  std::vector<std::string> columns;
  std::optional<double> frequency_hz;
  std::optional<std::string> channel;  ///< Such as "coil" or "pickup.V".
  std::optional<char> decimal_mark;
  /// In farads. The readings are then the inductances that resonate with it at the table's frequencies.
  std::optional<double> tank_capacitance;
  std::optional<Traces> traces;
  std::optional<double> time_step_s;  ///< Of traces that have no times.
  TimeCorrections times;              ///< They apply to a reference as they do to the readings.
};

}  // namespace foucault
