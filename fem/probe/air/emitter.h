#pragma once

#include <array>
#include <optional>
#include <vector>

#include "foucault/fem/probe/air/frame.h"

namespace foucault::probes {

/// The unit source that stands for a channel: one ampere in a coil, or dipoles of unit moment spread over a
/// sensor.
struct Emitter {
  Frame frame;
  /// A sensor's runs from minus to plus half its width, along the frame's first direction.
  RingSection section;
  /// The centres of a winding's four corners lie this far along the frame's first two directions, each way.
  std::array<double, 2> half_runs{};
  double turns = 1;
  std::optional<Vector> moment;  ///< A sensor's, in its frame.

  [[nodiscard]] bool is_round() const { return !moment && half_runs == std::array{0.0, 0.0}; }
  /// Of the smallest sphere round its centre that holds it.
  [[nodiscard]] double radius() const;
  /// 0 inside it.
  [[nodiscard]] double distance(const Vector& point) const;
  /// Seen from outside, its field is as smooth as that of a wire this far inside it.
  [[nodiscard]] double softness() const;
  /// Points on its curved edges and corners, no more than `spacing` apart.
  [[nodiscard]] std::vector<Vector> rim_points(double spacing) const;
  [[nodiscard]] bool is_like(const Emitter& other) const;
};

/// By Biot and Savart's law, to 1e-6, inside the winding too.
AirField field_of(const Emitter& emitter, const Vector& point);

/// The flux that a coil sends through another, or through itself, in free space; or its mean B in a sensor.
double mutual_flux(const Emitter& coil, const Emitter& receiver);

}  // namespace foucault::probes
