#pragma once

namespace foucault {

/// A point or a vector in the plane of the surface.
struct SurfacePoint {
  double x = 0;
  double z = 0;
  bool operator==(const SurfacePoint&) const = default;
};

}  // namespace foucault
