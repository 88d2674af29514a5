#include "foucault/fem/section/mesh/morph.h"

#include <Eigen/Cholesky>

#include "foucault/support/error.h"

namespace foucault::section {
namespace {

/// Points of the bodies' boundaries, in the same order for any values of their numbers.
std::vector<Point> landmarks(const Problem& problem) {
  std::vector<Point> points;
  for (const SectionBody& body : problem.bodies) {
    for (const SectionPoint& vertex : body.polygon) points.push_back(to_point(vertex));
    for (int i = 0; i < 8 && body.ellipse; ++i) points.push_back(to_point(body.ellipse->at(i * pi / 4)));
  }
  return points;
}

/// Inverse-distance weighting: the fine cells round a corner move with it as one.
Point blended_motion(Point point, const std::vector<Point>& before, const std::vector<Point>& after) {
  Point sum = 0;
  double total = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const double weight = 1 / std::pow(std::norm(point - before[i]) + 1e-40, 2);
    sum += weight * (after[i] - before[i]);
    total += weight;
  }
  return sum / total;
}

/// The least change to a motion that keeps a point on each of the moving lines that it lies on.
class Sliding {
 public:
  explicit Sliding(Point motion) : motion_(motion) {}

  void stay_on(Point direction, Point line_motion, double weight = 1) {
    const Point normal = Point(0, 1) * direction / length(direction);
    const Eigen::Vector2d row(normal.real(), normal.imag());
    normal_matrix_ += weight * row * row.transpose();
    right_side_ += weight * dot(normal, line_motion - motion_) * row;
  }

  [[nodiscard]] Point motion() const {
    const Eigen::Vector2d change = normal_matrix_.ldlt().solve(right_side_);
    return motion_ + Point(change[0], change[1]);
  }

 private:
  Point motion_;
  Eigen::Matrix2d normal_matrix_ = 1e-9 * Eigen::Matrix2d::Identity();
  Eigen::Vector2d right_side_ = Eigen::Vector2d::Zero();
};

void stay_on_body(Point point, const SectionBody& before, const SectionBody& after, Sliding& sliding) {
  const double touching = 3 * touching_distance(before);
  if (before.ellipse) {
    const double parameter = parameter_towards(*before.ellipse, point);
    const Point foot = to_point(before.ellipse->at(parameter));
    if (length(foot - point) < 10 * touching)
      sliding.stay_on(tangent(*before.ellipse, parameter), to_point(after.ellipse->at(parameter)) - foot);
  }
  for (std::size_t i = 0; i < before.polygon.size(); ++i) {
    const std::size_t next = (i + 1) % before.polygon.size();
    const Point from = to_point(before.polygon[i]);
    const Point to = to_point(before.polygon[next]);
    if (from == to || distance_to_segment(point, from, to) > touching) continue;
    const double fraction = fraction_along(point, from, to);
    sliding.stay_on(to - from, (1 - fraction) * (to_point(after.polygon[i]) - from) +
                                   fraction * (to_point(after.polygon[next]) - to));
  }
}

std::vector<double> level_depths(const Setup& setup) {
  std::vector<double> depths = setup.specimen.interface_depths();
  if (setup.specimen.geometry == Geometry::tube) depths.push_back(-setup.specimen.tube_inner_radius);
  return depths;
}

}  // namespace

Mesh morph(Mesh mesh, const Problem& centre, const Problem& nearby) {
  const std::vector<Point> before = landmarks(centre);
  const std::vector<Point> after = landmarks(nearby);
  const std::vector<double> levels = level_depths(centre.setup);
  const std::vector<double> new_levels = level_depths(nearby.setup);
  if (before.size() != after.size() || levels.size() != new_levels.size())
    throw Error("a nearby problem must have the same layers and the same kinds of body");
  for (Point& point : mesh.coarse.outline.points) {
    Sliding sliding(blended_motion(point, before, after));
    for (std::size_t i = 0; i < centre.bodies.size(); ++i)
      stay_on_body(point, centre.bodies[i], nearby.bodies[i], sliding);
    const std::size_t level = std::ranges::find(levels, point.imag()) - levels.begin();
    if (level < levels.size()) sliding.stay_on(1, {0, new_levels[level] - levels[level]}, 1e3);
    point += sliding.motion();
    if (level < levels.size()) point.imag(new_levels[level]);
  }
  mesh.vertices.resize(mesh.coarse.outline.points.size());
  for (const Mesh::Cut& cut : mesh.cuts) mesh.vertices.push_back(mesh.vertex_at(cut));
  return mesh;
}

}  // namespace foucault::section
