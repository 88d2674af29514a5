#pragma once

#include <vector>

#include "foucault/fem/section/mesh/outline.h"

namespace foucault::section {

/// The wanted size of coarse cells: small at each detail and growing with the distance from it, and within
/// the driven bodies small enough for the probe's field.
class CellSize {
 public:
  /// The details are the bodies' corners and tight bends.
  CellSize(const Problem& problem, const MeshPlan& plan, const Outline& outline);

  /// Also makes the cells at a corner follow its shortest edge, or its rings would be skewed.
  void follow_corners(const Outline& outline);
  /// Also makes the cells beside the bodies' edges follow the length of those edges.
  void follow_edges(const Outline& outline);

  [[nodiscard]] double at(Point point, bool is_driven) const;

 private:
  struct Detail {
    Point place;
    double size;
  };

  const MeshPlan& plan_;
  std::vector<Detail> details_;  // the outline's corners first
};

/// The radii of the rings of the far field.
std::vector<double> far_radii(const MeshPlan& plan);

/// Cuts the outline's edges down to the cell size, and the interfaces at the far rings.
void divide_edges(const Problem& problem, const MeshPlan& plan, CellSize& size, Outline& outline);

/// Gives each point, from `first_point` on, a partner on every edge that passes close by. Cracks, coatings
/// and ligaments then fill with long right triangles, which approximate well however thin they are.
void match_across_gaps(const Problem& problem, Outline& outline, std::size_t first_point);

}  // namespace foucault::section
