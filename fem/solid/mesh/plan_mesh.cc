#include "foucault/fem/solid/mesh/plan_mesh.h"

#include "foucault/fem/solid/mesh/layers.h"
#include "foucault/fem/solid/mesh/triangles.h"

namespace foucault::solid {
namespace {

using Side = std::pair<int, int>;

/// Turns triangles into quadrilaterals: joins those that make good ones, and then parts every polygon at the
/// middles of its sides.
class Quadrangulator {
 public:
  Quadrangulator(const Outline& outline, const Sizes& sizes) : outline_(outline), sizes_(sizes) {
    mesh_.vertices = outline.points;
    mesh_.rounding = outline.rounding;
    for (const Outline::Line& line : outline.lines) lines_[std::minmax(line.from, line.to)] = line;
  }

  PlanMesh run(const std::vector<Triangle>& triangles) {
    for (const std::vector<int>& polygon : joined(triangles)) part(polygon);
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] std::optional<Point> centre_of(int from, int to) const {
    const auto line = lines_.find(std::minmax(from, to));
    return line == lines_.end() ? std::nullopt : line->second.centre;
  }
  [[nodiscard]] Path path(int from, int to) const {
    return {outline_.points[from], outline_.points[to], centre_of(from, to)};
  }

  [[nodiscard]] double widest_corner(const std::vector<int>& polygon) const {
    double widest = 0;
    for (std::size_t k = 0; k < 4; ++k) {
      const Path arriving = path(polygon[(k + 3) % 4], polygon[k]);
      const Path leaving = path(polygon[k], polygon[(k + 1) % 4]);
      const double turn = std::arg((leaving.to - leaving.from) / (arriving.to - arriving.from));
      widest = std::max(widest, pi - turn + std::max((arriving.sweep() + leaving.sweep()) / 2, 0.0));
    }
    return widest;
  }

  [[nodiscard]] std::vector<std::vector<int>> joined(const std::vector<Triangle>& triangles) const {
    constexpr double widest_allowed = 150 * degree;
    std::map<Side, std::pair<std::size_t, int>> left_of;  // the triangle, and its third corner
    for (std::size_t i = 0; i < triangles.size(); ++i)
      for (int k = 0; k < 3; ++k)
        left_of[{triangles[i][k], triangles[i][(k + 1) % 3]}] = {i, triangles[i][(k + 2) % 3]};
    std::multimap<double, std::tuple<std::size_t, std::size_t, std::vector<int>>> pairs;
    for (const auto& [side, left] : left_of) {
      const auto right = left_of.find({side.second, side.first});
      if (side.first > side.second || right == left_of.end() || lines_.contains(side)) continue;
      const std::vector polygon{side.first, right->second.second, side.second, left.second};
      // Those on a line come first: a triangle left there would multiply the cells of every layer.
      double lines = 0;
      for (std::size_t k = 0; k < 4; ++k) {
        const auto line = lines_.find(std::minmax(polygon[k], polygon[(k + 1) % 4]));
        lines += line == lines_.end() ? 0 : line->second.is_border ? 0.3 : 1;
      }
      if (const double widest = widest_corner(polygon); widest < widest_allowed)
        pairs.emplace(widest - lines, std::tuple(left.first, right->second.first, polygon));
    }
    std::vector<bool> is_taken(triangles.size());
    std::vector<std::vector<int>> polygons;
    for (const auto& entry : pairs) {
      const auto& [one, other, polygon] = entry.second;
      if (is_taken[one] || is_taken[other]) continue;
      is_taken[one] = is_taken[other] = true;
      polygons.push_back(polygon);
    }
    for (std::size_t i = 0; i < triangles.size(); ++i)
      if (!is_taken[i]) polygons.emplace_back(triangles[i].begin(), triangles[i].end());
    return polygons;
  }

  int add_vertex(Point place) {
    mesh_.vertices.push_back(place);
    return static_cast<int>(mesh_.vertices.size()) - 1;
  }

  int middle_of(int from, int to) {
    const Side side = std::minmax(from, to);
    if (const auto known = middles_.find(side); known != middles_.end()) return known->second;
    const Path way = path(side.first, side.second);
    const auto line = lines_.find(side);
    const double finest = line == lines_.end() ? infinity : line->second.finest;
    // Walls are halved, so that those that face each other stay matched.
    const double fraction =
        way.centre || (finest < infinity && sizes_.cell_at(way.from) < 2 * sizes_.cell_at(way.to) &&
                       sizes_.cell_at(way.to) < 2 * sizes_.cell_at(way.from))
            ? 0.5
            : std::clamp(even_split(way.from, way.to, sizes_), 0.2, 0.8);
    const int middle = middles_[side] = add_vertex(way.at(fraction));
    if (finest < infinity) mesh_.walls[{from, middle}] = mesh_.walls[{to, middle}] = finest;
    return middle;
  }

  void part(const std::vector<int>& polygon) {
    const std::size_t count = polygon.size();
    std::vector<int> middles;
    std::vector<Point> at;
    Point centre = 0;
    for (std::size_t k = 0; k < count; ++k) {
      middles.push_back(middle_of(polygon[k], polygon[(k + 1) % count]));
      at.push_back(mesh_.vertices[middles.back()]);
      centre += at.back() / static_cast<double>(count);
    }
    if (count == 4)
      centre =
          at[0] + (at[2] - at[0]) * cross(at[1] - at[0], at[3] - at[1]) / cross(at[2] - at[0], at[3] - at[1]);
    const int inner = add_vertex(centre);
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t before = (k + count - 1) % count;
      const Point corner = mesh_.vertices[polygon[k]];
      mesh_.cells.push_back(
          {{polygon[k], middles[k], inner, middles[before]}, static_cast<int>(mesh_.patches.size())});
      mesh_.patches.push_back({{{{corner, at[k], centre_of(polygon[k], polygon[(k + 1) % count])},
                                 {at[k], centre},
                                 {centre, at[before]},
                                 {at[before], corner, centre_of(polygon[before], polygon[k])}}}});
    }
  }

  const Outline& outline_;
  const Sizes& sizes_;
  std::map<Side, Outline::Line> lines_;
  std::map<Side, int> middles_;
  PlanMesh mesh_;
};

Point bilinear(const std::array<Point, 4>& corners, Point local) {
  const Point lower = corners[0] + local.real() * (corners[1] - corners[0]);
  const Point upper = corners[3] + local.real() * (corners[2] - corners[3]);
  return lower + local.imag() * (upper - lower);
}

}  // namespace

Point PlanMesh::Patch::at(Point local) const {
  const double a = local.real(), b = local.imag();
  const std::array along{a, b, 1 - a, 1 - b};
  const std::array nearness{1 - b, a, b, 1 - a};
  Point point = bilinear({sides[0].from, sides[1].from, sides[2].from, sides[3].from}, local);
  for (std::size_t k = 0; k < 4; ++k)
    if (sides[k].centre)
      point += nearness[k] * (sides[k].at(along[k]) - Path{sides[k].from, sides[k].to}.at(along[k]));
  return point;
}

Point PlanMesh::Cell::in_patch(Point local) const { return bilinear(corners, local); }

PlanMesh mesh_plan(const Scene& scene, const Sizes& sizes) {
  Outline outline = outline_of(scene, sizes);
  const std::vector<Triangle> triangles = triangulate(outline, sizes);
  PlanMesh mesh = Quadrangulator(outline, sizes).run(triangles);
  cut_layers(mesh, outline.corners, scene, sizes.resolution());
  return mesh;
}

}  // namespace foucault::solid
