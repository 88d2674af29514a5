#pragma once

#include <array>
#include <vector>

#include "foucault/fem/section/mesh/outline.h"

namespace foucault::section {

/// A connected piece of one material. It names that by index, so that a mesh serves nearby problems too.
struct Region {
  int layer = -1;  ///< -1 in the air on either side.
  int flaw = -1;   ///< -1 in the sound specimen.
  int island =
      -1;  ///< Numbers the planar conductors that are cut off from infinity and carry no net current.

  [[nodiscard]] Material host(const Problem& problem) const {
    return layer < 0 ? Material{} : problem.setup.specimen.layers[layer].material;
  }
  [[nodiscard]] Material material(const Problem& problem) const {
    return flaw < 0 ? host(problem) : problem.flaws[flaw].material;
  }
};

/// Triangles that follow the outline, before corners and skins are resolved.
struct CoarseMesh {
  /// Counterclockwise in (x, depth). Side i runs from corner i to the next.
  struct Triangle {
    std::array<int, 3> corners{};
    std::array<int, 3> neighbours{};  ///< -1 at the far boundary.
    std::array<int, 3> edges{};       ///< The outline's edge along each side, or -1.
    int region = -1;
  };

  Outline outline;  ///< Its points are all the mesh's.
  std::vector<Triangle> triangles;
  std::vector<Region> regions;
  int islands = 0;

  [[nodiscard]] Point corner(const Triangle& triangle, int i) const {
    return outline.points[triangle.corners[i % 3]];
  }
  /// From corner i to the next corner, and to the one before.
  [[nodiscard]] std::array<Point, 2> sides_at(const Triangle& triangle, int i) const {
    return {corner(triangle, i + 1) - corner(triangle, i), corner(triangle, i + 2) - corner(triangle, i)};
  }
  [[nodiscard]] bool is_arc(const Triangle& triangle, int side) const {
    return triangle.edges[side] >= 0 && outline.edges[triangle.edges[side]].is_arc;
  }
};

CoarseMesh make_coarse_mesh(const Problem& problem, const MeshPlan& plan);

/// The thinner of the skin depths of a region's material and of its host, whose field is the incident one.
double skin_depth_in(const Region& region, const Problem& problem, double frequency_hz);

}  // namespace foucault::section
