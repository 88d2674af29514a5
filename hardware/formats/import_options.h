#pragma once

#include <optional>
#include <string>
#include <vector>

namespace foucault {

/// What a file does not say itself.
struct ImportOptions {
  /// Headings to use for the file's own. Either one per column ("x_mm", "r_ohm", "-" to skip), or only those
  /// to change, by heading or by number from 1 ("Ch A=r_ohm", "3=x_ohm").
  std::vector<std::string> columns;
  std::optional<double> frequency_hz;
  std::optional<std::string> channel;  ///< Such as "coil" or "pickup.V".
  std::optional<char> decimal_mark;
  /// In farads. The readings are then the inductances that resonate with it at the table's frequencies.
  std::optional<double> tank_capacitance;
};

}  // namespace foucault
