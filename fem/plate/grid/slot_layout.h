#pragma once

#include <array>
#include <vector>

#include "foucault/fem/core/surface_point.h"
#include "foucault/fem/plate/problem.h"

namespace foucault::plate {

/// The grid's axes: along the first slot, into the plate, and across that slot.
enum Direction { along, down, across };
using Triple = std::array<int, 3>;

/// A plane of the grid where the material may change.
struct Break {
  double position = 0;
  bool is_edge = false;  ///< Fields are steep here. Not so at a mirror plane or a far wall.
};

/// The slots as boxes of a tensor grid, which cuts the layers at every face of a slot.
struct SlotLayout {
  struct Box {
    Triple segments;
    Material fill;
  };

  SurfacePoint centre;
  double angle = 0;
  std::array<bool, 3> mirrored{};  ///< Then the axis holds only its positive half.
  std::array<std::vector<Break>, 3> breaks;
  std::vector<Material> hosts;  ///< For each segment in depth.
  std::vector<Box> boxes;       ///< Those that differ from their host.
  double smallest = 0;          ///< The least half-length or height of a slot.

  /// A point of the surface as (along, across) in x and z.
  [[nodiscard]] SurfacePoint local(SurfacePoint point) const;
  /// A vector's components along and across.
  [[nodiscard]] SurfacePoint turned(SurfacePoint vector) const;
  [[nodiscard]] std::vector<double> positions(int axis) const;
  [[nodiscard]] bool holds_boxes(int axis, int segment) const;
  /// The depth of the nearest box.
  [[nodiscard]] double top() const;
  /// That of the far face of the farthest.
  [[nodiscard]] double bottom() const;
  /// In the boxes, filled or not.
  [[nodiscard]] double thinnest_skin(const Frequency& frequency) const;
  /// Whether one grid's recipes fit the other.
  [[nodiscard]] bool same_pattern(const SlotLayout& other) const;
};

SlotLayout lay_out_slots(const Problem& problem);

}  // namespace foucault::plate
