#pragma once

#include "foucault/fem/core/surface_point.h"
#include "foucault/fem/probe/air/frame.h"

namespace foucault::probes {

/// The face of the layers that some parts of the probe see: the plane y = 0, or a cylinder round the x axis.
struct Surface {
  double radius = 0;      ///< 0 for a plane.
  double arc_radius = 0;  ///< Where z is measured round a cylinder.
  bool is_far = false;    ///< The parts lie under the plane, or outside the cylinder.

  [[nodiscard]] bool is_flat() const { return radius == 0; }
  /// Into the layers.
  [[nodiscard]] Vector normal(double z) const {
    const Vector deeper =
        is_flat() ? Vector(0, -1, 0) : Vector(0, std::cos(z / arc_radius), std::sin(z / arc_radius));
    return is_far ? -deeper : deeper;
  }
  [[nodiscard]] Vector point(SurfacePoint place) const {
    if (is_flat()) return {place.x, 0, place.z};
    return {place.x, radius * std::cos(place.z / arc_radius), radius * std::sin(place.z / arc_radius)};
  }
  [[nodiscard]] SurfacePoint foot_of(const Vector& point) const {
    return {point[0], is_flat() ? point[2] : arc_radius * std::atan2(point[2], point[1])};
  }
  [[nodiscard]] double distance(const Vector& point) const {
    return std::abs(is_flat() ? point[1] : point.tail<2>().norm() - radius);
  }
  bool operator==(const Surface&) const = default;
};

}  // namespace foucault::probes
