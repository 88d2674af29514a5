#pragma once

#include <optional>
#include <vector>

#include "foucault/fem/section/mesh/plane.h"

namespace foucault::solid {

// The plan is the specimen seen from the probe, with a tube unrolled at its bore. Its points are x + jz.
using section::cross;
using section::distance_to_segment;
using section::dot;
using section::fraction_along;
using section::length;
using section::Point;

/// A straight line of the plan, or a whole circle.
struct Curve {
  Point from;  ///< A circle's centre.
  Point to;
  double radius = 0;  ///< 0 for a straight line.
};

struct PlanBox {
  Point low{infinity, infinity};
  Point high{-infinity, -infinity};

  void enclose(Point point);
  [[nodiscard]] PlanBox widened(double margin) const;
  [[nodiscard]] double distance(Point point) const;
};

/// What a body covers of the plan: the points origin + a·along + b·across, with (a, b) in the unit disc, or
/// in the rectangle from (first, -breadth) to (last, breadth).
struct Footprint {
  Point origin;
  Point along;
  Point across;
  bool is_disc = false;
  double first = -1;
  double last = 1;
  double breadth = 1;

  static Footprint disc(Point centre, double radius) { return {centre, radius, Point(0, radius), true}; }

  [[nodiscard]] Point at(Point local) const { return origin + local.real() * along + local.imag() * across; }
  /// The (a, b) of a point.
  [[nodiscard]] Point local(Point point) const;
  /// The (a, b) of its nearest point.
  [[nodiscard]] Point nearest(Point point) const;
  [[nodiscard]] bool contains(Point point) const { return nearest(point) == local(point); }
  [[nodiscard]] double distance(Point point) const;
  /// From inside too.
  [[nodiscard]] double distance_to_border(Point point) const;
  [[nodiscard]] std::vector<Curve> border() const;
  /// Some (a, b) on its border and within it.
  [[nodiscard]] std::vector<Point> samples() const;
  [[nodiscard]] PlanBox box() const;
};

/// About the least distance between two footprints.
double gap_between(const Footprint& one, const Footprint& other);

}  // namespace foucault::solid
