#include "foucault/fem/section/mesh/patches.h"

namespace foucault::section {
namespace {

/// The longest side of a thin straight triangle if no line of the outline runs along it, else -1.
int free_diagonal(const CoarseMesh& coarse, const CoarseMesh::Triangle& triangle) {
  std::array<double, 3> lengths{};
  for (int side = 0; side < 3; ++side) {
    if (coarse.is_arc(triangle, side)) return -1;
    lengths[side] = length(coarse.corner(triangle, side + 1) - coarse.corner(triangle, side));
  }
  if (std::ranges::min(lengths) > 0.4 * std::ranges::max(lengths)) return -1;
  const int shortest = std::ranges::min_element(lengths) - lengths.begin();
  const int next = (shortest + 1) % 3;
  const int last = (shortest + 2) % 3;
  if ((triangle.edges[next] < 0) == (triangle.edges[last] < 0)) return -1;
  return triangle.edges[next] < 0 ? next : last;
}

/// Grows with the triangle's widest angle, without bound as that nears 180°.
double bluntness(const Mesh& mesh, int a, int b, int c) {
  const Point ab = mesh.vector(a, b);
  const Point bc = mesh.vector(b, c);
  const Point ca = mesh.vector(c, a);
  const double twice_area = cross(ab, bc);
  return twice_area > 0 ? std::max({dot(ab, bc), dot(bc, ca), dot(ca, ab)}) / twice_area : infinity;
}

}  // namespace

std::vector<Patch> coarse_patches(const CoarseMesh& coarse) {
  std::vector<Patch> patches;
  std::vector<bool> joined(coarse.triangles.size());
  for (int index = 0; index < std::ssize(coarse.triangles); ++index) {
    if (joined[index]) continue;
    const CoarseMesh::Triangle& triangle = coarse.triangles[index];
    Patch& patch = patches.emplace_back(Patch{{triangle.corners.begin(), triangle.corners.end()}, index});
    const int side = free_diagonal(coarse, triangle);
    if (side < 0 || triangle.neighbours[side] < index) continue;
    const CoarseMesh::Triangle& other = coarse.triangles[triangle.neighbours[side]];
    const int other_side = free_diagonal(coarse, other);
    if (other_side < 0 || other.neighbours[other_side] != index) continue;
    const Point tip = coarse.corner(triangle, side + 2);
    const Point across = coarse.corner(other, other_side + 2) - tip;
    if (cross(coarse.corner(triangle, side) - tip, across) <= 0 ||
        cross(across, coarse.corner(triangle, side + 1) - tip) <= 0)
      continue;
    patch.vertices.insert(patch.vertices.begin() + side + 1, other.corners[(other_side + 2) % 3]);
    joined[triangle.neighbours[side]] = true;
  }
  return patches;
}

int add_cut(Mesh& mesh, const Mesh::Cut& cut) {
  mesh.cuts.push_back(cut);
  mesh.vertices.push_back(mesh.vertex_at(cut));
  return static_cast<int>(mesh.vertices.size()) - 1;
}

void add_cells(const Patch& patch, Mesh& mesh) {
  // Dynamic programming over the runs of vertices from `first` to `last`.
  struct Choice {
    double bluntness = -infinity;
    int apex = 0;
  };
  const auto& vertices = patch.vertices;
  const int count = static_cast<int>(vertices.size());
  boost::container::small_vector<Choice, 64> best(count * count);
  for (int span = 2; span < count; ++span) {
    for (int first = 0, last = span; last < count; ++first, ++last) {
      Choice& choice = best[first * count + last] = {infinity, first + 1};
      for (int apex = first + 1; apex < last; ++apex) {
        const double worst =
            std::max({bluntness(mesh, vertices[first], vertices[apex], vertices[last]),
                      best[first * count + apex].bluntness, best[apex * count + last].bluntness});
        if (worst < choice.bluntness) choice = {worst, apex};
      }
    }
  }
  boost::container::small_vector<std::array<int, 2>, 8> runs(1, {0, count - 1});
  while (!runs.empty()) {
    const auto [first, last] = runs.back();
    runs.pop_back();
    if (last - first < 2) continue;
    const int apex = best[first * count + last].apex;
    mesh.cells.push_back({{vertices[first], vertices[apex], vertices[last]}, patch.parent});
    runs.push_back({first, apex});
    runs.push_back({apex, last});
  }
}

}  // namespace foucault::section
