#pragma once

#include <array>
#include <vector>

#include "foucault/fem/section/mesh/outline.h"

namespace foucault::section {

/// A connected piece of one material. It names that by index, so that a mesh serves nearby problems too.
struct Region {
  int layer = -1;    ///< -1 in the air on either side.
  int body = -1;     ///< The last that covers it; -1 if none does.
  int feature = -1;  ///< Likewise among the features.
  /// Numbers the planar conductors that are cut off from infinity and carry no net current.
  int island = -1;

  /// That of the bare layers.
  [[nodiscard]] Material host(const Problem& problem) const {
    return layer < 0 ? Material{} : problem.setup.specimen.layers[layer].material;
  }
  /// That of the specimen without its defects.
  [[nodiscard]] Material sound(const Problem& problem) const {
    return feature < 0 ? host(problem) : problem.bodies[feature].material;
  }
  [[nodiscard]] Material material(const Problem& problem) const {
    return body < 0 ? host(problem) : problem.bodies[body].material;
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

/// The thinnest skin that a field has in a region: in its material, or in one that this replaces.
double skin_depth_in(const Region& region, const Problem& problem, const Frequency& frequency);

}  // namespace foucault::section
