#include "foucault/inspection/problem/polygon.h"

#include <algorithm>
#include <cmath>

namespace foucault {
namespace {

/// The side of the line through a and b that the point is on: 1, -1, or 0 if on it to within rounding.
int side_of_line(SectionPoint a, SectionPoint b, SectionPoint point) {
  const double left = (b.x - a.x) * (point.depth - a.depth);
  const double right = (b.depth - a.depth) * (point.x - a.x);
  if (std::abs(left - right) <= 1e-12 * (std::abs(left) + std::abs(right))) return 0;
  return left > right ? 1 : -1;
}

bool lies_on_edge(SectionPoint a, SectionPoint b, SectionPoint point) {
  return side_of_line(a, b, point) == 0 &&
         (point.x - a.x) * (point.x - b.x) + (point.depth - a.depth) * (point.depth - b.depth) <= 0;
}

}  // namespace

std::optional<std::pair<std::size_t, std::size_t>> crossing_edges(std::span<const SectionPoint> polygon) {
  const std::size_t count = polygon.size();
  for (std::size_t i = 0; i < count; ++i) {
    const SectionPoint a = polygon[i];
    const SectionPoint b = polygon[(i + 1) % count];
    for (std::size_t j = 0; j < count; ++j) {
      if (j == i || j == (i + 1) % count) continue;
      const SectionPoint c = polygon[j];
      const SectionPoint d = polygon[(j + 1) % count];
      const bool cross = side_of_line(a, b, c) * side_of_line(a, b, d) < 0 &&
                         side_of_line(c, d, a) * side_of_line(c, d, b) < 0;
      if (cross || lies_on_edge(a, b, c)) return std::pair(std::min(i, j), std::max(i, j));
    }
  }
  return std::nullopt;
}

}  // namespace foucault
