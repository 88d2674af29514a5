#pragma once

#include <string>
#include <vector>

namespace foucault {

/// Where a part sits in the probe.
struct Placement {
  double x = 0;  ///< Of its centre.
  double y = 0;  ///< Raises its underside above the probe's; unused for a bobbin in a tube.
  double z = 0;
  bool operator==(const Placement&) const = default;
};

/// Round in a tube and over a plate; two bars of opposite current in a planar problem.
struct Coil {
  std::string name;
  double inner_radius = 0;
  double outer_radius = 0;
  double height = 0;  ///< Axial in a tube.
  double turns = 1;
  double current = 0;  ///< The amplitude of the drive in it; 0 makes it a pick-up.
  Placement place;
  double bias = 0;  ///< A steady current, beside the drive.
  bool operator==(const Coil&) const = default;
};

/// Reads the mean B over a rectangle, `width` along x. In a tube its underside faces the wall.
struct Sensor {
  std::string name;
  double width = 0;
  double height = 0;
  Placement place;
  bool operator==(const Sensor&) const = default;
};

struct Probe {
  double lift_off = 0;  ///< In a tube it places the sensors only: the coils' radii set their gap.
  std::vector<Coil> coils;
  std::vector<Sensor> sensors;
  bool operator==(const Probe&) const = default;
};

}  // namespace foucault
