#pragma once

#include <Eigen/Core>
#include <cmath>

namespace foucault::probes {

using Vector = Eigen::Vector3d;

/// A part's own coordinates: two directions across its axis and then that axis, a right-handed set.
struct Frame {
  Vector centre;
  Eigen::Matrix3d directions;

  [[nodiscard]] Vector local(const Vector& point) const { return directions.transpose() * (point - centre); }
  [[nodiscard]] Vector global(const Vector& point) const { return centre + directions * point; }
  /// This frame as seen from another.
  [[nodiscard]] Frame within(const Frame& other) const {
    return {other.local(centre), other.directions.transpose() * directions};
  }
  /// Up to rounding, for parts of about that size.
  [[nodiscard]] bool is_like(const Frame& other, double size) const {
    return (centre - other.centre).norm() / size + (directions - other.directions).norm() < 1e-9;
  }
};

/// The cross-section of a ring or a winding, in the plane of its radius and its axis.
struct RingSection {
  double inner = 0;
  double outer = 0;
  double low = 0;
  double high = 0;

  [[nodiscard]] double width() const { return outer - inner; }
  [[nodiscard]] double height() const { return high - low; }
  [[nodiscard]] double longer_side() const { return std::max(width(), height()); }
  [[nodiscard]] double shorter_side() const { return std::min(width(), height()); }
  [[nodiscard]] double distance(double radius, double level) const {
    const double aside = std::max({0.0, inner - radius, radius - outer});
    const double above = std::max({0.0, low - level, level - high});
    return std::sqrt(aside * aside + above * above);
  }
  bool operator==(const RingSection&) const = default;
};

/// A field in free space.
struct AirField {
  Vector a = Vector::Zero();
  Vector b = Vector::Zero();
};

}  // namespace foucault::probes
