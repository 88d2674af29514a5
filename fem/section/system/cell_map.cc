#include "foucault/fem/section/system/cell_map.h"

namespace foucault::section {
namespace {

/// The cubic in t = -1 to 1 that, times (1 - t²)/4, gives the arc's distance from its chord at Lobatto
/// points.
std::array<Point, 4> fit_bulge(const Arc& arc) {
  const Point start = arc.at(0);
  const Point chord = arc.at(1) - start;
  const auto bulge = [&](double t) {
    return (arc.at((1 + t) / 2) - start - (1 + t) / 2 * chord) * (4 / (1 - t * t));
  };
  constexpr double inner = 0.2852315164806451;
  constexpr double outer = 0.7650553239294647;
  const auto even_and_odd = [&](double t) {
    const Point right = bulge(t);
    const Point left = bulge(-t);
    return std::array{(right + left) / 2.0, (right - left) / (2 * t)};
  };
  const std::array<Point, 2> near = even_and_odd(inner);
  const std::array<Point, 2> far = even_and_odd(outer);
  const Point quadratic = (far[0] - near[0]) / (outer * outer - inner * inner);
  const Point cubic = (far[1] - near[1]) / (outer * outer - inner * inner);
  return {near[0] - inner * inner * quadratic, near[1] - inner * inner * cubic, quadratic, cubic};
}

}  // namespace

CellMap::CellMap(const Problem& problem, const Mesh& mesh, const Mesh::Cell& cell)
    : straight_{mesh.position(cell.vertices[0]), mesh.vector(cell.vertices[0], cell.vertices[1]),
                mesh.vector(cell.vertices[0], cell.vertices[2])} {
  const CoarseMesh& coarse = mesh.coarse;
  const CoarseMesh::Triangle& parent = coarse.triangles[cell.parent];
  for (int side = 0; side < 3; ++side) {
    if (!coarse.is_arc(parent, side)) continue;
    const Point opposite = coarse.corner(parent, side + 2);
    const Point from = coarse.corner(parent, side);
    const Point to = coarse.corner(parent, side + 1);
    const Point turn = Point(0, 1) / cross(from - opposite, to - opposite);
    const Ellipse& ellipse = *problem.bodies[coarse.outline.edges[parent.edges[side]].body].ellipse;
    bends_.push_back(
        {opposite, {turn * (opposite - to), turn * (from - opposite)}, fit_bulge(Arc(ellipse, from, to))});
  }
}

CellMap::Frame CellMap::at(Point reference) const {
  Frame frame = straight_;
  frame.position += reference.real() * straight_.d_xi + reference.imag() * straight_.d_eta;
  const Point unbent = frame.position;
  for (const Bend& bend : bends_) {
    const double first = dot(bend.gradients[0], unbent - bend.opposite_corner);
    const double second = dot(bend.gradients[1], unbent - bend.opposite_corner);
    const double t = second - first;
    const Point bulge = bend.bulge[0] + t * (bend.bulge[1] + t * (bend.bulge[2] + t * bend.bulge[3]));
    const Point slope = first * second * (bend.bulge[1] + t * (2.0 * bend.bulge[2] + 3 * t * bend.bulge[3]));
    const auto change_along = [&](Point direction) {
      return dot(bend.gradients[0], direction) * (second * bulge - slope) +
             dot(bend.gradients[1], direction) * (first * bulge + slope);
    };
    frame = {frame.position + first * second * bulge, frame.d_xi + change_along(straight_.d_xi),
             frame.d_eta + change_along(straight_.d_eta)};
  }
  return frame;
}

}  // namespace foucault::section
