#include "foucault/fem/section/coarse_mesh.h"

#include "foucault/fem/section/cell_size.h"
#include "foucault/fem/section/delaunay.h"
#include "foucault/fem/section/regions.h"
#include "foucault/support/error.h"

namespace foucault::section {
namespace {

constexpr std::size_t most_coarse_points = 40000;

bool is_clear_of_edges(const Outline& outline, Point point, double distance) {
  return std::ranges::none_of(outline.edges, [&](const Outline::Edge& edge) {
    return distance_to_segment(point, outline.points[edge.from], outline.points[edge.to]) < distance;
  });
}

bool is_inside(const SectionBox& box, Point point) { return distance_to_box(point, box) == 0; }

void add_far_rings(const MeshPlan& plan, Outline& outline) {
  const int per_ring = plan.growth < 0.8 ? 12 : 6;
  for (const double radius : far_radii(plan)) {
    for (int i = 0; i < per_ring; ++i) {
      const Point point = plan.centre() + std::polar(radius, 2 * pi * i / per_ring);
      if (is_inside(plan.domain, point) && is_clear_of_edges(outline, point, 1.8 * radius / per_ring))
        outline.points.push_back(point);
    }
  }
}

/// Adds a point in each triangle that is too large, or that is walled in with no corner under its skin.
/// Returns whether there was any.
bool add_inner_points(const Inspection& inspection, const MeshPlan& plan, const CellSize& size,
                      CoarseMesh& mesh) {
  std::vector<Point> added;
  const auto try_point = [&](Point point, double clear_of_added, double clear_of_edges) {
    const bool fits =
        std::ranges::none_of(added, [&](Point other) { return length(point - other) < clear_of_added; }) &&
        is_inside(plan.domain, point) && is_clear_of_edges(mesh.outline, point, clear_of_edges);
    if (fits) added.push_back(point);
    return fits;
  };
  for (const CoarseMesh::Triangle& triangle : mesh.triangles) {
    const Region& region = mesh.regions[triangle.region];
    const Point first = mesh.corner(triangle, 1) - mesh.corner(triangle, 0);
    const Point second = mesh.corner(triangle, 2) - mesh.corner(triangle, 0);
    const Point to_circumcentre =
        Point(0, 0.5) * (std::norm(second) * first - std::norm(first) * second) / cross(first, second);
    const Point circumcentre = mesh.corner(triangle, 0) + to_circumcentre;
    const double circumradius = length(to_circumcentre);
    if (length(circumcentre - plan.centre()) < plan.near_radius() &&
        circumradius > tune("B", 0.65) * size.at(circumcentre, region.flaw >= 0) &&
        try_point(circumcentre, circumradius, 0.35 * circumradius))
      continue;
    if (std::ranges::count(triangle.edges, -1) <= 1 && std::ranges::min(triangle.neighbours) >= 0 &&
        inradius(mesh, triangle) > skin_depth_in(region, inspection, plan.frequency_hz))
      try_point(incentre(mesh, triangle), inradius(mesh, triangle), 0);
  }
  mesh.outline.points.insert(mesh.outline.points.end(), added.begin(), added.end());
  return !added.empty();
}

CoarseMesh triangulate(const Inspection& inspection, const MeshPlan& plan, CellSize size,
                       const Outline& outline) {
  CoarseMesh mesh{outline};
  size.follow_edges(outline);
  add_far_rings(plan, mesh.outline);
  Delaunay delaunay(mesh.outline);
  do {
    if (mesh.outline.points.size() > most_coarse_points)
      throw Error("the defects have too much detail for one mesh: over {} points", most_coarse_points);
    delaunay.insert_new_points(mesh.outline);
    mesh.triangles = delaunay.triangles();
    find_regions(inspection, mesh);
  } while (add_inner_points(inspection, plan, size, mesh));
  return mesh;
}

/// The arcs that bulge so far into a triangle that bending it would fold it.
std::vector<int> folding_arcs(const Inspection& inspection, const CoarseMesh& mesh) {
  std::vector<int> arcs;
  for (const CoarseMesh::Triangle& triangle : mesh.triangles) {
    std::array<double, 3> angle_taken{};
    for (int side = 0; side < 3; ++side) {
      if (!mesh.is_arc(triangle, side)) continue;
      const Arc arc(*inspection.flaws[mesh.outline.edges[triangle.edges[side]].flaw].ellipse,
                    mesh.corner(triangle, side), mesh.corner(triangle, side + 1));
      const Point chord = arc.at(1) - arc.at(0);
      angle_taken[side] += std::arg(arc.direction(0) / chord);
      angle_taken[(side + 1) % 3] -= std::arg(arc.direction(1) / chord);
    }
    for (int i = 0; i < 3; ++i) {
      if (angle_taken[i] == 0) continue;
      const Point corner = mesh.corner(triangle, i);
      const double angle =
          std::arg((mesh.corner(triangle, i + 2) - corner) / (mesh.corner(triangle, i + 1) - corner));
      if (angle_taken[i] < 0.6 * angle) continue;
      for (const int side : {i, (i + 2) % 3})
        if (mesh.is_arc(triangle, side)) arcs.push_back(triangle.edges[side]);
    }
  }
  std::ranges::sort(arcs);
  arcs.erase(std::unique(arcs.begin(), arcs.end()), arcs.end());
  return arcs;
}

}  // namespace

CoarseMesh make_coarse_mesh(const Inspection& inspection, const MeshPlan& plan) {
  Outline outline = trace_outline(inspection, plan);
  const CellSize size(inspection, plan, outline);
  divide_edges(inspection, plan, size, outline);
  while (true) {
    CoarseMesh mesh = triangulate(inspection, plan, size, outline);
    const std::vector<int> arcs = folding_arcs(inspection, mesh);
    if (arcs.empty()) return mesh;
    const std::size_t first_new = outline.points.size();
    for (const int index : arcs) {
      Outline::Edge& edge = outline.edges[index];
      const Arc arc(*inspection.flaws[edge.flaw].ellipse, outline.points[edge.from], outline.points[edge.to]);
      // Where an ellipse touches a face no arc is short enough, and the last one is left straight.
      if (arc.turn() < plan.shortest_arc)
        edge.is_arc = false;
      else
        cut_edge(inspection, outline, index, 0.5);
    }
    match_across_gaps(inspection, outline, first_new);
  }
}

double skin_depth_in(const Region& region, const Inspection& inspection, double frequency_hz) {
  return std::min(region.host(inspection).skin_depth(frequency_hz),
                  region.material(inspection).skin_depth(frequency_hz));
}

}  // namespace foucault::section
