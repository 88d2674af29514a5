#pragma once

namespace foucault {

/// The laws of a material: J = σE and B = μH. Air by default.
struct Material {
  double conductivity = 0;
  double relative_permeability = 1;

  /// Infinite in an insulator.
  [[nodiscard]] double skin_depth(double frequency_hz) const;
  bool operator==(const Material&) const = default;
};

}  // namespace foucault
