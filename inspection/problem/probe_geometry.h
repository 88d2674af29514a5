#pragma once

#include <array>
#include <vector>

#include "foucault/inspection/problem/setup.h"

namespace foucault {

/// The room that a coil, a core or a sensor takes.
struct ProbePiece {
  enum class Kind { coil, core, sensor };

  Kind kind;
  std::size_t index;  ///< Among those of its kind.
  double inner_radius;
  double outer_radius;  ///< Half a sensor's width.
  double height;        ///< Along its axis.
  Placement place;
  Axis axis;
  std::array<double, 2> straight{};
  bool is_coaxial = false;  ///< With a tube: a bobbin or an encircling part, which its radii place.
  bool is_beyond = false;   ///< It lies on the far side of the layers.

  /// Half its extent along x, y and z before it is tilted or turned.
  [[nodiscard]] std::array<double, 3> half_sizes() const;
};

/// The coils, then the cores, then the sensors.
std::vector<ProbePiece> pieces_of(const Setup& setup);

/// Where a piece lies with the probe at x = z = 0. Over layers y is the height above the surface; in a tube y
/// and z are Cartesian, from its axis.
struct Pose {
  using Vector = std::array<double, 3>;

  Vector centre;
  /// The directions of the piece's own x, y and z. Where it faces a tube's wall, its y points into the bore
  /// and its z the way round, which is a left-handed set.
  std::array<Vector, 3> frame;
};

/// One for each of pieces_of(). Tilt leaves the least gap as it is, and so does the curve of a bore under a
/// flat coil. What lies beyond the layers is not tilted, unless it encircles them.
std::vector<Pose> poses_of(const Setup& setup);

/// The least gap between the layers and each of pieces_of(), on its side of them. Negative inside them.
std::vector<double> gaps_of(const Setup& setup);

/// The least of those on the near side, then on the far side. Infinite where there is no piece.
std::array<double, 2> clearances_of(const Setup& setup);

/// Whether the probe is endless in a planar problem, or keeps a tube's symmetry. Never over a plate.
bool has_2d_probe(const Setup& setup);

/// Whether it is round, air-cored coils on their usual axes and sensors, all upright on the near side.
bool has_plain_probe(const Setup& setup);

}  // namespace foucault
