#pragma once

#include <span>
#include <vector>

#include "foucault/fem/section/mesh/plane.h"

namespace foucault::section {

struct Accuracy {
  double tolerance = 0;
  /// For a second opinion, whose cells, far boundary and incident fields are none of the usual ones.
  bool is_cross_check = false;
};

/// Every choice behind a mesh. All of it follows from the accuracy, the geometry and the skin depths.
struct MeshPlan {
  /// Where some of the incident field comes from.
  struct Lamp {
    SectionBox path;    ///< Bounds a part of the probe at all its positions.
    double detail = 0;  ///< The shortest length over which its field varies.
  };

  int order = 0;               ///< Of the elements.
  double tolerance = 0;        ///< That corners, skins and the far boundary are resolved to.
  double field_tolerance = 0;  ///< That the basis of incident fields is held to.
  double growth = 0;           ///< A cell's size over its distance from the nearest detail.
  double near_radii = 0;       ///< near_radius() over radius().
  Frequency frequency;
  SectionBox focus;   ///< Bounds the bodies.
  SectionBox source;  ///< Bounds those that the incident field drives.
  SectionBox domain;  ///< A = 0 on its sides.
  std::vector<Lamp> lamps;
  bool is_lit_from_near = true;
  bool is_lit_from_beyond = false;
  double shortest_arc = 0;  ///< Over the ellipse's radius; it ends the grading where one touches a face.
  double least_area = 0;    ///< Between an arc and its chord, that may change a signal by the tolerance.
  /// For a total field: the skin depths under each face at which layers of cells end, in place of the usual.
  std::vector<double> skin_contours;
  /// The nepers by which cells shrink towards a corner at most. Their areas stay far above the smallest
  /// double.
  double most_shrinking = 270;

  [[nodiscard]] Point centre() const { return centre_of(focus); }
  [[nodiscard]] double radius() const { return radius_of(focus); }
  /// Within this distance of the centre the mesh follows the bodies; beyond it, it is a few wide rings.
  [[nodiscard]] double near_radius() const { return near_radii * radius(); }
  /// The nepers that the scattered field has lost by spreading, on its way to a point: 0 within `source`.
  [[nodiscard]] double spreading_at(Point point) const {
    return std::log(1 + distance_to_box(point, source) / radius_of(source));
  }
};

/// `positions` of the probe ascend. Each step of `level` is finer in every way.
MeshPlan plan_mesh(const Problem& problem, std::span<const double> positions, const Frequency& frequency,
                   Accuracy accuracy, int level);

/// How far from the defects another body can be and still send enough of their field back to matter.
double echo_distance(const Problem& problem, const Frequency& frequency, double tolerance);

inline constexpr int finest_level = 5;
inline constexpr int highest_order = 9;

}  // namespace foucault::section
