#pragma once

#include <span>

#include "foucault/fem/section/mesh/plane.h"

namespace foucault::section {

/// Every choice behind a mesh. All of it follows from the tolerance, the geometry and the skin depths.
struct MeshPlan {
  int order = 0;         ///< Of the elements.
  double tolerance = 0;  ///< That corners, skins and the far boundary are resolved to.
  double growth = 0;     ///< A cell's size over its distance from the nearest detail.
  double frequency_hz = 0;
  SectionBox focus;         ///< Bounds the defects.
  SectionBox domain;        ///< A = 0 on its sides.
  SectionBox probe_path;    ///< Bounds the probe at all its positions.
  double probe_detail = 0;  ///< The shortest length over which the probe's field varies.
  double shortest_arc = 0;  ///< Over the ellipse's radius; it ends the grading where one touches a face.
  double least_area = 0;    ///< Between an arc and its chord, that may change a signal by the tolerance.

  [[nodiscard]] Point centre() const {
    return {(focus.left + focus.right) / 2, (focus.top + focus.bottom) / 2};
  }
  [[nodiscard]] double radius() const { return std::hypot(focus.width(), focus.height()) / 2; }
  /// Within this distance of the centre the mesh follows the defects; beyond it, it is a few wide rings.
  [[nodiscard]] double near_radius() const { return 3 * radius(); }
};

/// `positions` of the probe ascend. Each step of `level` is finer in every way.
MeshPlan plan_mesh(const Problem& problem, std::span<const double> positions, double frequency_hz,
                   double tolerance, int level);

inline constexpr int finest_level = 5;
inline constexpr int highest_order = 9;

}  // namespace foucault::section
