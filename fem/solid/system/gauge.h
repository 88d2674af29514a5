#pragma once

#include <span>

#include "foucault/fem/solid/system/prism_map.h"
#include "foucault/fem/solid/system/space.h"

namespace foucault::solid {

/// What makes the potential unique, in the stages that are solved.
struct Gauge {
  Gauge(const Space& space, const LevelSurfaces& levels, const Scene& scene, std::span<const Stage> stages);

  /// For each unknown. Not free are those on the boundary, gradients that meet no conductor, and the edges of
  /// a spanning tree, for which the gradients at the vertices stand in.
  std::vector<bool> is_free;
  /// For each stage and prism, an unknown whose diagonal entry is to be raised, or -1. That earths a
  /// conductor that touches no other, and changes no field.
  std::vector<std::vector<int>> earthed;
};

}  // namespace foucault::solid
