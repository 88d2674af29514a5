#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "foucault/inspection/problem/material.h"

namespace foucault {

/// Where a part sits in the probe.
struct Placement {
  double x = 0;  ///< Of its centre.
  double y = 0;  ///< Raises its underside above the probe's; unused for a bobbin in a tube.
  double z = 0;
  double around = 0;  ///< In a tube, the angle from +y towards +z at which it faces the wall.
  bool operator==(const Placement&) const = default;
};

enum class Axis { x, y, z };

/// Round in a tube and over a plate; two bars of opposite current in a planar problem.
struct Coil {
  std::string name;
  double inner_radius = 0;
  double outer_radius = 0;
  double height = 0;  ///< Axial in a tube.
  double turns = 1;
  double current = 0;  ///< The amplitude of the drive in it; 0 makes it a pick-up.
  Placement place;
  double bias = 0;                   ///< A steady current, beside the drive.
  std::optional<Axis> axis;          ///< If not the geometry's usual one. Current runs right-handed about it.
  std::array<double, 2> straight{};  ///< Straight runs along the two other axes, in the order x, y, z.
  bool operator==(const Coil&) const = default;
};

/// Ferrite or a shield that moves with the coils, sized and placed as a coil is. Cores do not overlap.
struct Core {
  double inner_radius = 0;
  double outer_radius = 0;
  double height = 0;
  Placement place;
  Material material;
  std::optional<Axis> axis;
  bool operator==(const Core&) const = default;
};

/// Reads the mean B over a rectangle, `width` along x. In a tube its underside faces the wall.
struct Sensor {
  std::string name;
  double width = 0;
  double height = 0;
  Placement place;
  bool operator==(const Sensor&) const = default;
};

/// One term of a weighted sum.
struct Term {
  std::size_t index = 0;
  double weight = 1;
  bool operator==(const Term&) const = default;
};

/// One channel of an array or a bridge.
struct TimeSlot {
  std::string name;
  std::vector<Term> drive;  ///< The coils, with their currents in this slot.
  std::vector<Term> read;   ///< Among ports_of(), each as it reads by itself: a driven coil its Z, else V.
  bool operator==(const TimeSlot&) const = default;
};

struct Probe {
  double lift_off = 0;  ///< In a tube it places what faces the wall: a bobbin's radii set its gap.
  std::vector<Coil> coils;
  std::vector<Sensor> sensors;
  std::vector<Core> cores;
  double tilt = 0;              ///< About z, from +x towards +y.
  double eccentricity = 0;      ///< Moves bobbins and encircling coils off the tube's axis, towards +y.
  std::vector<TimeSlot> slots;  ///< None: all currents flow at once, and every part is read.
  bool operator==(const Probe&) const = default;
};

}  // namespace foucault
