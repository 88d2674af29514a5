#include "foucault/fem/solid/geometry/footprint.h"

namespace foucault::solid {

void PlanBox::enclose(Point point) {
  low = {std::min(low.real(), point.real()), std::min(low.imag(), point.imag())};
  high = {std::max(high.real(), point.real()), std::max(high.imag(), point.imag())};
}

PlanBox PlanBox::widened(double margin) const {
  return {low - Point(margin, margin), high + Point(margin, margin)};
}

double PlanBox::distance(Point point) const {
  return length(point - Point(std::clamp(point.real(), low.real(), high.real()),
                              std::clamp(point.imag(), low.imag(), high.imag())));
}

Point Footprint::local(Point point) const {
  return Point(cross(point - origin, across), cross(along, point - origin)) / cross(along, across);
}

Point Footprint::nearest(Point point) const {
  const Point own = local(point);
  if (is_disc) return std::norm(own) > 1 ? own / length(own) : own;
  return {std::clamp(own.real(), first, last), std::clamp(own.imag(), -breadth, breadth)};
}

double Footprint::distance(Point point) const {
  const Point beyond = local(point) - nearest(point);
  return length(beyond.real() * along + beyond.imag() * across);
}

double Footprint::distance_to_border(Point point) const {
  if (!contains(point)) return distance(point);
  const Point own = local(point);
  if (is_disc) return (1 - length(own)) * length(along);
  return std::min(std::min(own.real() - first, last - own.real()) * length(along),
                  (breadth - std::abs(own.imag())) * length(across));
}

std::vector<Curve> Footprint::border() const {
  if (is_disc) return {{origin, origin, length(along)}};
  const std::array corners{at({first, -breadth}), at({last, -breadth}), at({last, breadth}),
                           at({first, breadth})};
  std::vector<Curve> sides;
  for (std::size_t i = 0; i < corners.size(); ++i)
    sides.push_back({corners[i], corners[(i + 1) % corners.size()]});
  return sides;
}

std::vector<Point> Footprint::samples() const {
  constexpr int steps = 16;
  std::vector<Point> points;
  for (int i = 0; i <= steps; ++i)
    for (int row = -1; row <= 1; ++row)
      points.push_back(is_disc ? std::polar((row + 1) / 2.0, 2 * pi * i / steps)
                               : Point(std::lerp(first, last, 1.0 * i / steps), row * breadth));
  return points;
}

PlanBox Footprint::box() const {
  PlanBox bounds;
  for (const Point sample : samples()) bounds.enclose(at(sample));
  return bounds;
}

double gap_between(const Footprint& one, const Footprint& other) {
  // Both are convex, so stepping to the nearest point of each in turn closes in on the gap.
  Point point = one.origin;
  for (int step = 0; step < 20; ++step) point = one.at(one.nearest(other.at(other.nearest(point))));
  return other.distance(point);
}

}  // namespace foucault::solid
