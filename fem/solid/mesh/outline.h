#pragma once

#include <optional>
#include <vector>

#include "foucault/fem/solid/mesh/resolution.h"

namespace foucault::solid {

/// The way between two points of the plan: straight, or the shorter arc round a centre.
struct Path {
  Point from;
  Point to;
  std::optional<Point> centre;

  /// The angle by which it turns; negative if clockwise.
  [[nodiscard]] double sweep() const { return centre ? std::arg((to - *centre) / (from - *centre)) : 0; }
  [[nodiscard]] Point at(double fraction) const {
    return centre ? *centre + (from - *centre) * std::polar(1.0, fraction * sweep())
                  : from + fraction * (to - from);
  }
};

/// The lines that the mesh of the plan must follow, cut where they meet.
struct Outline {
  struct Line {
    int from = 0;
    int to = 0;
    std::optional<Point> centre;
    double finest = infinity;  ///< The thinnest layer along it, if it is a wall.
    bool is_border = false;    ///< Of the domain.
  };
  /// A point at which the field is singular all down its column.
  struct Corner {
    int point = 0;
    double finest = 0;
    /// The width of a crack that ends on a fastener here. The current that passes through the fastener crowds
    /// into that scale, however small.
    double bypassed_width = infinity;
  };

  std::vector<Point> points;
  std::vector<Line> lines;
  std::vector<Corner> corners;
  double rounding = 0;  ///< Points closer than this are one.

  [[nodiscard]] Path path(const Line& line) const {
    return {points[line.from], points[line.to], line.centre};
  }
};

/// The domain's border, and those borders and creases of the pieces at which anything changes.
Outline outline_of(const Scene& scene, const Sizes& sizes);

}  // namespace foucault::solid
