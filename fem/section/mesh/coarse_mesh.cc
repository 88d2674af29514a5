#include "foucault/fem/section/mesh/coarse_mesh.h"

#include "foucault/fem/section/mesh/cell_size.h"
#include "foucault/fem/section/mesh/delaunay.h"
#include "foucault/fem/section/mesh/regions.h"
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

/// Places points inside the regions until no triangle has one of four faults. Each method tries to mend one,
/// and tells whether it added a point.
class InnerPoints {
 public:
  InnerPoints(const Problem& problem, const MeshPlan& plan, const CellSize& size, CoarseMesh& mesh)
      : problem_(problem), plan_(plan), size_(size), mesh_(mesh) {}

  bool add_where_needed() {
    bool added = false;
    for (const CoarseMesh::Triangle& triangle : mesh_.triangles) added |= shrink(triangle);
    if (added) return true;
    for (const CoarseMesh::Triangle& triangle : mesh_.triangles)
      for (int corner = 0; corner < 3; ++corner)
        added |= shorten_sides(triangle, corner) || part_corner(triangle, corner);
    if (added) return true;
    for (const CoarseMesh::Triangle& triangle : mesh_.triangles) added |= reach_under_skin(triangle);
    return added;
  }

 private:
  bool shrink(const CoarseMesh::Triangle& triangle) {
    const auto [first, second] = mesh_.sides_at(triangle, 0);
    const Point to_centre =
        Point(0, 0.5) * (std::norm(second) * first - std::norm(first) * second) / cross(first, second);
    const Point circumcentre = mesh_.corner(triangle, 0) + to_centre;
    const double radius = length(to_centre);
    return length(circumcentre - plan_.centre()) < plan_.near_radius() &&
           radius > 0.65 * size_.at(circumcentre,
                                    mesh_.regions[triangle.region].body >= problem_.first_driven()) &&
           try_point(circumcentre, 0.9 * radius, 0.35 * radius);
  }

  /// For a triangle whose circumcentre is of no use, as it lies beyond a line or too near one.
  bool shorten_sides(const CoarseMesh::Triangle& triangle, int corner) {
    const Point place = mesh_.corner(triangle, corner);
    if (length(place - plan_.centre()) > 0.9 * plan_.near_radius()) return false;
    const auto [next, previous] = mesh_.sides_at(triangle, corner);
    const double size = size_.at(place, false);
    const auto shorten = [&](Point side) {
      return length(side) > 4 * size &&
             try_point(place + side * (1.5 * size / length(side)), 0.8 * size, 0.4 * size);
    };
    return shorten(next) || shorten(previous);
  }

  /// The rings of an obtuse angle would pass too close to the corner's singularity.
  bool part_corner(const CoarseMesh::Triangle& triangle, int corner) {
    const auto [next, previous] = mesh_.sides_at(triangle, corner);
    if (triangle.corners[corner] >= mesh_.outline.corners ||
        dot(next, previous) > -0.3 * length(next) * length(previous))
      return false;
    const Point ray =
        next * std::polar(std::min(length(previous) / length(next), 1.0), std::arg(previous / next) / 2);
    return try_point(mesh_.corner(triangle, corner) + ray, 0.45 * length(ray), 0.2 * length(ray));
  }

  /// Skin layers cannot turn a corner within one triangle.
  bool reach_under_skin(const CoarseMesh::Triangle& triangle) {
    return std::ranges::count(triangle.edges, -1) <= 1 && std::ranges::min(triangle.neighbours) >= 0 &&
           inradius(mesh_, triangle) >
               skin_depth_in(mesh_.regions[triangle.region], problem_, plan_.frequency) &&
           try_point(incentre(mesh_, triangle), inradius(mesh_, triangle), 0);
  }

  bool try_point(Point point, double clear_of_points, double clear_of_edges) {
    std::vector<Point>& points = mesh_.outline.points;
    const auto crowds = [&](Point other) {
      return std::norm(point - other) < clear_of_points * clear_of_points;
    };
    const bool fits = is_inside(plan_.domain, point) &&
                      std::none_of(points.rbegin(), points.rend(), crowds) &&
                      is_clear_of_edges(mesh_.outline, point, clear_of_edges);
    if (fits) points.push_back(point);
    return fits;
  }

  const Problem& problem_;
  const MeshPlan& plan_;
  const CellSize& size_;
  CoarseMesh& mesh_;
};

CoarseMesh triangulate(const Problem& problem, const MeshPlan& plan, CellSize size, const Outline& outline) {
  CoarseMesh mesh{outline};
  size.follow_edges(outline);
  add_far_rings(plan, mesh.outline);
  Delaunay delaunay(mesh.outline);
  do {
    if (mesh.outline.points.size() > most_coarse_points)
      throw Error("the defects have too much detail for one mesh: over {} points", most_coarse_points);
    delaunay.insert_new_points(mesh.outline);
    mesh.triangles = delaunay.triangles();
    find_regions(problem, mesh);
  } while (InnerPoints(problem, plan, size, mesh).add_where_needed());
  return mesh;
}

/// The arcs that bulge so far into a triangle that bending it would fold it.
std::vector<int> folding_arcs(const Problem& problem, const CoarseMesh& mesh) {
  std::vector<int> arcs;
  for (const CoarseMesh::Triangle& triangle : mesh.triangles) {
    std::array<double, 3> angle_taken{};
    for (int side = 0; side < 3; ++side) {
      if (!mesh.is_arc(triangle, side)) continue;
      const Arc arc(*problem.bodies[mesh.outline.edges[triangle.edges[side]].body].ellipse,
                    mesh.corner(triangle, side), mesh.corner(triangle, side + 1));
      const Point chord = arc.at(1) - arc.at(0);
      angle_taken[side] += std::arg(arc.direction(0) / chord);
      angle_taken[(side + 1) % 3] -= std::arg(arc.direction(1) / chord);
    }
    for (int i = 0; i < 3; ++i) {
      if (angle_taken[i] == 0) continue;
      const auto [next, previous] = mesh.sides_at(triangle, i);
      if (angle_taken[i] < 0.6 * std::arg(previous / next)) continue;
      for (const int side : {i, (i + 2) % 3})
        if (mesh.is_arc(triangle, side)) arcs.push_back(triangle.edges[side]);
    }
  }
  std::ranges::sort(arcs);
  arcs.erase(std::unique(arcs.begin(), arcs.end()), arcs.end());
  return arcs;
}

}  // namespace

CoarseMesh make_coarse_mesh(const Problem& problem, const MeshPlan& plan) {
  Outline outline = trace_outline(problem, plan);
  CellSize size(problem, plan, outline);
  divide_edges(problem, plan, size, outline);
  while (true) {
    CoarseMesh mesh = triangulate(problem, plan, size, outline);
    const std::vector<int> arcs = folding_arcs(problem, mesh);
    if (arcs.empty()) return mesh;
    const std::size_t first_new = outline.points.size();
    for (const int index : arcs) {
      Outline::Edge& edge = outline.edges[index];
      const Arc arc(*problem.bodies[edge.body].ellipse, outline.points[edge.from], outline.points[edge.to]);
      // Where an ellipse touches a face no arc is short enough, and the last one is left straight.
      if (arc.turn() < plan.shortest_arc && arc.area() < plan.least_area)
        edge.is_arc = false;
      else
        cut_edge(problem, outline, index, 0.5);
    }
    match_across_gaps(problem, outline, first_new);
  }
}

double skin_depth_in(const Region& region, const Problem& problem, const Frequency& frequency) {
  return std::min({region.host(problem).skin_depth(frequency.highest_hz),
                   region.sound(problem).skin_depth(frequency.highest_hz),
                   region.material(problem).skin_depth(frequency.highest_hz)});
}

}  // namespace foucault::section
