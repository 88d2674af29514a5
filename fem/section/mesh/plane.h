#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "foucault/fem/section/problem.h"
#include "foucault/support/numbers.h"

namespace foucault::section {

/// A point or a vector of the cross-section, as x + j·depth, so that a product turns it. CGAL has these
/// functions too, but its headers would add seconds of compiling to every file of the mesher.
using Point = Complex;

inline Point to_point(SectionPoint point) { return {point.x, point.depth}; }
inline SectionPoint to_section_point(Point point) { return {point.real(), point.imag()}; }
inline double length(Point vector) { return std::sqrt(std::norm(vector)); }  // std::abs is five times slower
inline double dot(Point a, Point b) { return a.real() * b.real() + a.imag() * b.imag(); }
inline double cross(Point a, Point b) { return a.real() * b.imag() - a.imag() * b.real(); }

/// Where the foot of the perpendicular lies: 0 at `from`, 1 at `to`.
inline double fraction_along(Point point, Point from, Point to) {
  return dot(point - from, to - from) / std::norm(to - from);
}

inline double distance_to_segment(Point point, Point from, Point to) {
  return length(point - from - std::clamp(fraction_along(point, from, to), 0.0, 1.0) * (to - from));
}

inline double distance_to_box(Point point, const SectionBox& box) {
  return length(point - Point(std::clamp(point.real(), box.left, box.right),
                              std::clamp(point.imag(), box.top, box.bottom)));
}

inline constexpr SectionBox no_box{infinity, -infinity, infinity, -infinity};

inline SectionBox joined(const SectionBox& a, const SectionBox& b) {
  return {std::min(a.left, b.left), std::max(a.right, b.right), std::min(a.top, b.top),
          std::max(a.bottom, b.bottom)};
}

inline SectionBox box_of(std::span<const SectionBody> bodies) {
  SectionBox box = no_box;
  for (const SectionBody& body : bodies) box = joined(box, bounding_box(body));
  return box;
}

inline Point centre_of(const SectionBox& box) {
  return {(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}
inline double radius_of(const SectionBox& box) { return length({box.width(), box.height()}) / 2; }

/// The wider of the gaps between them along x and in depth; negative if they overlap.
inline double gap_between(const SectionBox& a, const SectionBox& b) {
  return std::max({a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom});
}

/// The parameter of the ellipse's point in the direction of `point`.
inline double parameter_towards(const Ellipse& ellipse, Point point) {
  const Point local = (point - to_point(ellipse.centre)) * std::polar(1.0, -ellipse.angle);
  return std::atan2(local.imag() / ellipse.half_height, local.real() / ellipse.half_width);
}

inline Point tangent(const Ellipse& ellipse, double parameter) {
  return to_point(ellipse.at(parameter + pi / 2)) - to_point(ellipse.centre);
}

/// The shorter piece of an ellipse between two of its points.
struct Arc {
  Ellipse ellipse;
  double start;
  double sweep;

  Arc(const Ellipse& whole, Point from, Point to)
      : ellipse(whole),
        start(parameter_towards(whole, from)),
        sweep(std::remainder(parameter_towards(whole, to) - start, 2 * pi)) {}

  [[nodiscard]] Point at(double fraction) const { return to_point(ellipse.at(start + fraction * sweep)); }
  [[nodiscard]] Point direction(double fraction) const {
    return sweep * tangent(ellipse, start + fraction * sweep);
  }
  /// The angle by which its direction turns.
  [[nodiscard]] double turn() const { return std::abs(std::arg(direction(1) / direction(0))); }
  /// Between it and its chord, if it is short.
  [[nodiscard]] double area() const {
    return ellipse.half_width * ellipse.half_height * std::pow(std::abs(sweep), 3) / 12;
  }
};

}  // namespace foucault::section
