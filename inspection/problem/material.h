#pragma once

#include <variant>
#include <vector>

namespace foucault {

struct BhPoint {
  double h = 0;  ///< In A/m.
  double b = 0;  ///< In T.
  bool operator==(const BhPoint&) const = default;
};

/// A magnetisation curve without hysteresis, as points that rise from the origin.
struct BhCurve {
  std::vector<BhPoint> points;
  bool operator==(const BhCurve&) const = default;
};

/// The parameters of Jiles and Atherton's hysteresis, for the form in fem/nonlinear/laws/hysteresis.h.
struct JilesAtherton {
  double saturation = 0;     ///< Ms, in A/m.
  double shape = 0;          ///< a, in A/m.
  double pinning = 0;        ///< k, in A/m.
  double reversibility = 0;  ///< c.
  double coupling = 0;       ///< α.
  bool operator==(const JilesAtherton&) const = default;
};

/// How B follows H, where it is not μH.
using MagneticLaw = std::variant<std::monostate, BhCurve, JilesAtherton>;

/// The laws of a material: J = σE, and B = μH unless it has another. Air by default.
struct Material {
  double conductivity = 0;
  double relative_permeability = 1;  ///< Beside a law: about its largest B/μ0H, which sets its skin.
  MagneticLaw law;

  [[nodiscard]] bool is_linear() const { return std::holds_alternative<std::monostate>(law); }
  /// Infinite in an insulator.
  [[nodiscard]] double skin_depth(double frequency_hz) const;
  bool operator==(const Material&) const = default;
};

}  // namespace foucault
