#pragma once

#include <cstddef>

namespace foucault {

/// The part of an inspection that a number belongs to.
enum class Owner { none, tube, layer, probe, coil, core, sensor, feature, defect };

/// What a number says of its owner, where that matters outside the scenario.
enum class Role {
  other,
  x,
  z,
  top,
  size,
  angle,
  lift_off,
  vertex,
  conductivity,
  permeability,
  tilt,
  eccentricity
};

struct Meaning {
  Owner owner = Owner::none;
  Role role = Role::other;
  std::size_t index = 0;  ///< Which layer, coil, sensor, feature or defect.
  bool is_parameter =
      false;  ///< It is one of the [parameters]. As a range, its owner is the first to use it.

  [[nodiscard]] bool is_of_defect() const { return owner == Owner::defect; }
  /// Of a coil, a core or a sensor.
  [[nodiscard]] bool is_of_probe_part() const {
    return owner == Owner::coil || owner == Owner::core || owner == Owner::sensor;
  }
  /// Where a defect lies along the scan.
  [[nodiscard]] bool is_defect_x() const { return is_of_defect() && role == Role::x; }
  /// Where a defect lies, along the scan or across it.
  [[nodiscard]] bool is_defect_place() const {
    return is_of_defect() && (role == Role::x || role == Role::z);
  }
};

}  // namespace foucault
