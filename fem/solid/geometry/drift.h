#pragma once

#include <vector>

#include "foucault/fem/solid/geometry/scene.h"

namespace foucault::solid {

/// Where a level passes over a point of the plan.
struct LevelPoint {
  Point place;
  double depth = 0;
  Point bow;  ///< How far the column stands off its chord, halfway to the next level.
};

/// Moves the mesh's columns aside, so that they follow leaning walls and leave all others in place.
class Drift {
 public:
  explicit Drift(const Scene& scene);
  /// With the same reach, in a scene whose numbers differ slightly.
  Drift(const Drift& original, const Scene& nearby);

  [[nodiscard]] std::vector<LevelPoint> column(Point point, const std::vector<double>& depths) const;

 private:
  [[nodiscard]] Point of_free_pieces(Point point, double depth) const;
  [[nodiscard]] double share_of(std::size_t slot, Point point) const;

  const Scene* scene_;
  double relaxation_ = 0;
  /// For each slot that leans at a wall, the margin round it that moves as one with it.
  std::vector<double> margins_;
  /// For each piece, those that overlap it in a tube and to whose walls it gives way.
  std::vector<std::vector<std::size_t>> wider_;
};

}  // namespace foucault::solid
