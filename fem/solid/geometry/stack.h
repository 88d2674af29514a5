#pragma once

#include <vector>

#include "foucault/fem/solid/geometry/drift.h"
#include "foucault/fem/solid/geometry/layer_levels.h"

namespace foucault::solid {

/// The mesh in depth: slabs between levels, which run over the whole plan. The layers' faces are levels. So
/// are the pieces' floors and roofs. Levels also move aside, so that the columns follow leaning walls.
class Stack {
 public:
  struct Slab {
    DepthRange usual;  ///< Far from every piece.
    DepthRange layer;  ///< Of the layer, or the air, that holds it.
    double thickest = 0;
    bool is_outer = false;  ///< The air on either side, out to the boundary.
  };

  /// The boundary lies `far` from the specimen.
  Stack(const Scene& scene, double far);
  /// The same levels over the same plan, fitted to a scene whose numbers differ slightly.
  Stack(const Stack& original, const Scene& nearby);

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const std::vector<Slab>& slabs() const { return slabs_; }
  /// One more than there are slabs.
  [[nodiscard]] std::vector<LevelPoint> levels_at(Point point) const;
  /// Where a point of the original plan lies in the nearby scene.
  [[nodiscard]] Point carried(Point point) const;

 private:
  void find_faces();
  void measure();
  [[nodiscard]] std::vector<double> depths_at(Point point) const;

  const Scene* scene_;
  const Scene* original_ = nullptr;  ///< That of the plan, if this stack is fitted to another.
  double far_;
  std::vector<double> faces_;
  std::vector<LayerLevels> within_;  ///< For each pair of faces.
  std::vector<Slab> slabs_;
  Drift drift_;
};

}  // namespace foucault::solid
