#pragma once

#include <Eigen/Core>

#include "foucault/inspection/problem/setup.h"

namespace foucault::plate {

/// Heights above the surface.
struct HeightRange {
  double low = 0;
  double high = 0;

  /// The mean of exp(-k y) over the range.
  [[nodiscard]] Eigen::ArrayXd fade(const Eigen::ArrayXd& k) const;
  [[nodiscard]] double gap_to(const HeightRange& other) const;
  bool operator==(const HeightRange&) const = default;
};

/// The means of exp(-k |y - y'|), and of that times the sign of y - y', over two ranges.
struct MutualFade {
  Eigen::ArrayXd even;
  Eigen::ArrayXd odd;
};
MutualFade mutual_fade(const Eigen::ArrayXd& k, HeightRange observer, HeightRange source);

/// A round coil as a source of harmonics. One ampere in it gives, in air,
///   A(ρ, y) = μ0/2 ∫ spectrum(k) J1(kρ) mean(exp(-k |y - y'|)) dk
/// round its axis, with y' running over its heights.
struct Winding {
  double inner_radius = 0;
  double outer_radius = 0;  ///< 0 makes it an upright dipole of unit moment, whose flux is By.
  double turns = 1;
  HeightRange heights;

  /// The turns times the mean of r J1(kr) over the radii.
  [[nodiscard]] Eigen::ArrayXd spectrum(const Eigen::ArrayXd& k) const;
  /// The least lateral distance from its two rims to a circle whose centre is `offset` from its axis.
  [[nodiscard]] double rim_distance(double offset, double radius = 0) const;
  /// The longer side of its cross-section, but no more than its radius.
  [[nodiscard]] double section_size() const;
  /// The wavenumber beyond which a millionth of its inductance lies.
  [[nodiscard]] double sharpness() const;
  bool operator==(const Winding&) const = default;
};

Winding winding_of(const Probe& probe, const Coil& coil);
/// The dipoles whose mean reading is the sensor's.
Winding winding_of(const Probe& probe, const Sensor& sensor);

/// The winding that stands for a channel.
Winding winding_of(const Probe& probe, const Channel& channel);

/// The finest detail of a field that is kept where its source touches the plate.
double finest_detail(const Winding& winding);
double finest_detail(const Probe& probe, const Sensor& sensor);

/// The Bessel function of the first kind.
Eigen::ArrayXd bessel_j(int order, const Eigen::ArrayXd& x);

}  // namespace foucault::plate
