#pragma once

#include <vector>

#include "foucault/fem/solid/geometry/scene.h"

namespace foucault::solid {

/// The levels within one layer: the pieces' floors and roofs, each carried on beyond its footprint, where it
/// parts like from like. Pieces far enough apart share a level.
class LayerLevels {
 public:
  LayerLevels(const Scene& scene, DepthRange faces);
  /// The same levels, fitted to a scene whose numbers differ slightly.
  LayerLevels(LayerLevels original, const Scene& nearby, DepthRange faces);

  /// The upper face, then each level.
  void append_depths(Point point, std::vector<double>& depths) const;

 private:
  struct Surface {
    std::size_t piece;
    double DepthRange::*side;
  };
  struct Level {
    std::vector<Surface> surfaces;
    double usual_depth = 0;
    double relaxation = 0;  ///< The length over which it returns to that depth; 0 if it is flat.
  };
  /// The sides of another surface that one must keep to, where they are too near to be joined by a level.
  struct Sides {
    bool is_above = false;
    bool is_below = false;
  };
  /// Two levels that must not cross: within a cell, each would then take the other's place.
  struct Order {
    std::size_t upper;
    std::size_t lower;
    bool upper_hides = false;  ///< So it stays, where both are on their footprints.
  };

  void share_levels();
  void order_levels();
  [[nodiscard]] double depth_of(const Surface& surface, Point local) const;
  [[nodiscard]] Sides sides_of(const Surface& one, const Surface& other) const;
  [[nodiscard]] double depth_at(const Level& level, Point point) const;
  [[nodiscard]] double distance_to(const Level& level, Point point) const;

  const Scene* scene_;
  DepthRange faces_;
  bool is_nearby_ = false;
  std::vector<Level> levels_;
  std::vector<Order> orders_;
};

}  // namespace foucault::solid
