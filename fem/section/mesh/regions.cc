#include "foucault/fem/section/mesh/regions.h"

namespace foucault::section {
namespace {

/// The groups of triangles that are joined by sides for which `passable(triangle, side)` holds.
template <class Passable>
std::vector<std::vector<int>> connected_groups(const CoarseMesh& mesh, const Passable& passable) {
  std::vector<std::vector<int>> groups;
  std::vector<bool> taken(mesh.triangles.size());
  for (int seed = 0; seed < std::ssize(mesh.triangles); ++seed) {
    if (taken[seed]) continue;
    taken[seed] = true;
    std::vector<int>& group = groups.emplace_back(1, seed);
    for (std::size_t next = 0; next < group.size(); ++next) {
      const CoarseMesh::Triangle& triangle = mesh.triangles[group[next]];
      for (int side = 0; side < 3; ++side) {
        const int neighbour = triangle.neighbours[side];
        if (neighbour < 0 || taken[neighbour] || !passable(triangle, side)) continue;
        taken[neighbour] = true;
        group.push_back(neighbour);
      }
    }
  }
  return groups;
}

Region region_at(const Problem& problem, Point point) {
  Region region;
  const std::vector<double> depths = problem.setup.specimen.interface_depths();
  if (point.imag() > 0 && point.imag() < depths.back())
    region.layer = static_cast<int>(std::ranges::upper_bound(depths, point.imag()) - depths.begin()) - 1;
  for (int body = 0; body < std::ssize(problem.bodies); ++body) {
    if (!contains(problem.bodies[body], to_section_point(point))) continue;
    region.body = body;
    if (body < problem.features) region.feature = body;
  }
  return region;
}

/// A point well inside a triangle, even where an arc bulges into it.
Point inner_point(const Problem& problem, const CoarseMesh& mesh, const CoarseMesh::Triangle& triangle) {
  for (int side = 0; side < 3; ++side)
    if (mesh.is_arc(triangle, side))
      return (point_on(problem, mesh.outline, mesh.outline.edges[triangle.edges[side]], 0.5) +
              mesh.corner(triangle, side + 2)) /
             2.0;
  return incentre(mesh, triangle);
}

void find_islands(const Problem& problem, CoarseMesh& mesh) {
  mesh.islands = 0;
  for (Region& region : mesh.regions) region.island = -1;
  if (problem.setup.specimen.geometry != Geometry::planar) return;
  const auto conducts = [&](const CoarseMesh::Triangle& triangle) {
    return mesh.regions[triangle.region].material(problem).conductivity > 0;
  };
  const auto joined = [&](const CoarseMesh::Triangle& triangle, int side) {
    return conducts(triangle) == conducts(mesh.triangles[triangle.neighbours[side]]);
  };
  for (const std::vector<int>& group : connected_groups(mesh, joined)) {
    const bool unbounded =
        std::ranges::any_of(group, [&](int i) { return std::ranges::min(mesh.triangles[i].neighbours) < 0; });
    if (unbounded || !conducts(mesh.triangles[group.front()])) continue;
    for (const int i : group) mesh.regions[mesh.triangles[i].region].island = mesh.islands;
    ++mesh.islands;
  }
}

}  // namespace

void find_regions(const Problem& problem, CoarseMesh& mesh) {
  mesh.regions.clear();
  for (const std::vector<int>&group : connected_groups(
           mesh, [](const CoarseMesh::Triangle&triangle, int side) { return triangle.edges[side] < 0; })) {
    const int fattest = std::ranges::max(group, {}, [&](int i) { return inradius(mesh, mesh.triangles[i]); });
    for (const int i : group) mesh.triangles[i].region = static_cast<int>(mesh.regions.size());
    mesh.regions.push_back(region_at(problem, inner_point(problem, mesh, mesh.triangles[fattest])));
  }
  find_islands(problem, mesh);
}

Mesh without_defects(Mesh mesh, const Problem& problem) {
  for (Region& region : mesh.coarse.regions) region.body = region.feature;
  find_islands(problem, mesh.coarse);
  return mesh;
}

double inradius(const CoarseMesh& mesh, const CoarseMesh::Triangle& triangle) {
  const auto [first, second] = mesh.sides_at(triangle, 0);
  return cross(first, second) / (length(first) + length(second) + length(second - first));
}

Point incentre(const CoarseMesh& mesh, const CoarseMesh::Triangle& triangle) {
  const auto [first, second] = mesh.sides_at(triangle, 0);
  return mesh.corner(triangle, 0) + (length(second) * first + length(first) * second) /
                                        (length(first) + length(second) + length(second - first));
}

}  // namespace foucault::section
