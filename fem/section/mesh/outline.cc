#include "foucault/fem/section/mesh/outline.h"

#include <set>

namespace foucault::section {
namespace {

struct Segment {
  Point from;
  Point to;
  int body;
};

/// First finds every point where lines bend or meet, then joins the points that lie along each line.
/// CGAL's arrangements are exact, and would keep the slivers between lines that are meant to touch.
class OutlineTracer {
 public:
  OutlineTracer(const Problem& problem, const MeshPlan& plan)
      : bodies_(problem.bodies), plan_(plan), levels_(problem.setup.specimen.interface_depths()) {
    if (!problem.setup.specimen.is_solid_rod()) levels_.insert(levels_.begin(), plan.domain.top);
    levels_.push_back(plan.domain.bottom);
    for (const SectionBody& body : bodies_) touching_ = std::min(touching_, touching_distance(body));
  }

  Outline trace() {
    for (int body = 0; body < std::ssize(bodies_); ++body) add_polygon(body);
    for (std::size_t i = 0; i < segments_.size(); ++i) add_crossings(i);
    for (int body = 0; body < std::ssize(bodies_); ++body)
      if (bodies_[body].ellipse) add_ellipse_crossings(body);
    outline_.corners = static_cast<int>(outline_.points.size());
    for (const SectionBody& body : bodies_)
      if (body.ellipse) add_ellipse_ends(*body.ellipse);
    for (const Segment& segment : segments_) join_along(segment);
    for (int body = 0; body < std::ssize(bodies_); ++body)
      if (bodies_[body].ellipse) join_around(body);
    join_levels();
    return std::move(outline_);
  }

 private:
  Point add_point(Point point) {
    for (const double level : levels_)
      if (std::abs(point.imag() - level) < touching_) point.imag(level);
    for (const Point& known : outline_.points)
      if (length(point - known) < 2 * touching_) return known;
    return outline_.points.emplace_back(point);
  }

  void add_polygon(int body) {
    std::vector<Point> corners;
    for (const SectionPoint& vertex : bodies_[body].polygon) corners.push_back(add_point(to_point(vertex)));
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Point next = corners[(i + 1) % corners.size()];
      if (next != corners[i]) segments_.push_back({corners[i], next, body});
    }
  }

  void add_crossings(std::size_t index) {
    const auto [from, to, body] = segments_[index];
    for (const double level : levels_)
      if ((from.imag() - level) * (to.imag() - level) < 0)
        add_point(from + (to - from) * ((level - from.imag()) / (to.imag() - from.imag())));
    const auto straddles = [&](Point a, Point b, Point line_from, Point line_to) {
      const Point along = (line_to - line_from) / length(line_to - line_from);
      const double side_a = cross(along, a - line_from);
      const double side_b = cross(along, b - line_from);
      return side_a * side_b < 0 && std::min(std::abs(side_a), std::abs(side_b)) > touching_;
    };
    for (std::size_t other = 0; other < index && segments_[other].body != body; ++other) {
      const Point a = segments_[other].from;
      const Point b = segments_[other].to;
      if (straddles(from, to, a, b) && straddles(a, b, from, to))
        add_point(from + (to - from) * (cross(a - from, b - a) / cross(to - from, b - a)));
    }
  }

  void add_ellipse_crossings(int body) {
    const Ellipse& ellipse = *bodies_[body].ellipse;
    for (const double level : levels_)
      add_line_crossings(ellipse, {ellipse.centre.x, level}, {ellipse.centre.x + 1, level}, false);
    for (const Segment& segment : segments_) add_line_crossings(ellipse, segment.from, segment.to, true);
    // Each samples the other, as one much larger may step over a small overlap.
    for (int other = 0; other < std::ssize(bodies_); ++other)
      if (bodies_[other].ellipse && bodies_[other].ellipse != ellipse)
        add_curve_crossings(ellipse, bodies_[other]);
  }

  void add_line_crossings(const Ellipse& ellipse, Point from, Point to, bool between_ends) {
    // The ellipse's distance from the line is offset + reach · cos(parameter - furthest).
    const Point along = (to - from) / length(to - from);
    const auto side = [&](double parameter) { return cross(along, to_point(ellipse.at(parameter)) - from); };
    const double offset = cross(along, to_point(ellipse.centre) - from);
    const Complex swing(side(0) - offset, side(pi / 2) - offset);
    const double overlap = std::abs(swing) - std::abs(offset);
    if (overlap < -touching_) return;
    const double spread = overlap < touching_ ? (offset < 0 ? 0 : pi) : std::acos(-offset / std::abs(swing));
    for (const double parameter : {std::arg(swing) - spread, std::arg(swing) + spread}) {
      const Point point = to_point(ellipse.at(parameter));
      const double fraction = fraction_along(point, from, to);
      if (!between_ends || (fraction > 0 && fraction < 1)) add_point(point);
    }
  }

  void add_curve_crossings(const Ellipse& ellipse, const SectionBody& other) {
    constexpr int steps = 4096;
    const auto inside = [&](double step) {
      return contains(other, ellipse.at(2 * pi * (step + 0.37) / steps));
    };
    for (int step = 0; step < steps; ++step) {
      if (inside(step) == inside(step + 1)) continue;
      double last_alike = step;
      for (int bit = 1; bit < 40; ++bit)
        if (inside(last_alike + std::ldexp(1, -bit)) == inside(step)) last_alike += std::ldexp(1, -bit);
      add_point(to_point(ellipse.at(2 * pi * (last_alike + 0.37) / steps)));
    }
  }

  /// The ends of its axes, and its top and bottom, where it comes closest to the interfaces.
  void add_ellipse_ends(const Ellipse& ellipse) {
    const double lowest = std::atan2(ellipse.half_height * std::cos(ellipse.angle),
                                     ellipse.half_width * std::sin(ellipse.angle));
    for (const double parameter : {lowest, lowest + pi, 0.0, pi / 2, pi, 1.5 * pi}) {
      const Point point = to_point(ellipse.at(parameter));
      const bool crowded = std::ranges::any_of(outline_.points, [&](Point known) {
        return lies_on(ellipse, known) && std::abs(Arc(ellipse, point, known).sweep) < 1e-3;
      });
      if (!crowded) add_point(point);
    }
  }

  [[nodiscard]] bool lies_on(const Ellipse& ellipse, Point point) const {
    const double parameter = parameter_towards(ellipse, point);
    const Point along = tangent(ellipse, parameter);
    const Point gap = point - to_point(ellipse.at(parameter));
    return std::abs(cross(along, gap)) < 3 * touching_ * length(along) && length(gap) < 1e4 * touching_;
  }

  void join_along(const Segment& segment) {
    std::vector<std::pair<double, int>> stops;
    for (int i = 0; i < std::ssize(outline_.points); ++i)
      if (distance_to_segment(outline_.points[i], segment.from, segment.to) < 1.5 * touching_)
        stops.emplace_back(fraction_along(outline_.points[i], segment.from, segment.to), i);
    join(stops, segment.body, false);
  }

  void join_around(int body) {
    std::vector<std::pair<double, int>> stops;
    for (int i = 0; i < std::ssize(outline_.points); ++i)
      if (lies_on(*bodies_[body].ellipse, outline_.points[i]))
        stops.emplace_back(parameter_towards(*bodies_[body].ellipse, outline_.points[i]), i);
    stops.emplace_back(infinity, std::ranges::min(stops).second);
    join(stops, body, true);
  }

  void join_levels() {
    std::vector<std::pair<double, int>> left_side;
    std::vector<std::pair<double, int>> right_side;
    for (const double level : levels_) {
      left_side.emplace_back(level, outline_.points.size());
      outline_.points.emplace_back(plan_.domain.left, level);
      right_side.emplace_back(level, outline_.points.size());
      outline_.points.emplace_back(plan_.domain.right, level);
      std::vector<std::pair<double, int>> stops;
      for (int i = 0; i < std::ssize(outline_.points); ++i)
        if (outline_.points[i].imag() == level) stops.emplace_back(outline_.points[i].real(), i);
      join(stops, -1, false);
    }
    join(left_side, -1, false);
    join(right_side, -1, false);
  }

  /// Joins points in the order of their keys. Where lines coincide, the first one's edge stands.
  void join(std::vector<std::pair<double, int>>& stops, int body, bool is_arc) {
    std::ranges::sort(stops);
    for (std::size_t i = 0; i + 1 < stops.size(); ++i) {
      const int from = stops[i].second;
      const int to = stops[i + 1].second;
      if (is_arc) {
        // In halves, as an arc and a straight edge can have both ends in common.
        const Point middle =
            add_point(Arc(*bodies_[body].ellipse, outline_.points[from], outline_.points[to]).at(0.5));
        const int half_way = std::ranges::find(outline_.points, middle) - outline_.points.begin();
        add_edge({from, half_way, body, true});
        add_edge({half_way, to, body, true});
      } else {
        add_edge({from, to, body, false});
      }
    }
  }

  void add_edge(const Outline::Edge& edge) {
    if (edge.from != edge.to && joined_.insert(std::minmax(edge.from, edge.to)).second)
      outline_.edges.push_back(edge);
  }

  const std::vector<SectionBody>& bodies_;
  const MeshPlan& plan_;
  std::vector<double> levels_;  // the depths of the interfaces and of the far boundary
  double touching_ = infinity;
  std::vector<Segment> segments_;
  std::set<std::pair<int, int>> joined_;
  Outline outline_;
};

}  // namespace

Outline trace_outline(const Problem& problem, const MeshPlan& plan) {
  return OutlineTracer(problem, plan).trace();
}

double touching_distance(const SectionBody& body) {
  const SectionBox box = bounding_box(body);
  return 1e-7 * std::max(box.width(), box.height());
}

bool may_touch(const SectionBody& body, const SectionBox& box) {
  return gap_between(bounding_box(body), box) < 10 * touching_distance(body);
}

Point point_on(const Problem& problem, const Outline& outline, const Outline::Edge& edge, double fraction) {
  const Point from = outline.points[edge.from];
  const Point to = outline.points[edge.to];
  if (!edge.is_arc) return from + fraction * (to - from);
  // Relative to the ends, which touching may have moved off the ellipse.
  const Arc arc(*problem.bodies[edge.body].ellipse, from, to);
  return arc.at(fraction) + (1 - fraction) * (from - arc.at(0)) + fraction * (to - arc.at(1));
}

void cut_edge(const Problem& problem, Outline& outline, std::size_t edge, double fraction) {
  Outline::Edge second = outline.edges[edge];
  outline.points.push_back(point_on(problem, outline, second, fraction));
  second.from = outline.edges[edge].to = static_cast<int>(outline.points.size()) - 1;
  outline.edges.push_back(second);
}

}  // namespace foucault::section
