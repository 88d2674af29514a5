#include "foucault/inspection/problem/defect.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault {

SectionPoint Ellipse::at(double parameter) const {
  const double along = half_width * std::cos(parameter);
  const double across = half_height * std::sin(parameter);
  return {centre.x + along * std::cos(angle) - across * std::sin(angle),
          centre.depth + along * std::sin(angle) + across * std::cos(angle)};
}

SectionBox bounding_box(const Flaw& flaw) {
  if (flaw.ellipse) {
    const auto& [centre, a, b, angle] = *flaw.ellipse;
    const double half_x = std::hypot(a * std::cos(angle), b * std::sin(angle));
    const double half_depth = std::hypot(a * std::sin(angle), b * std::cos(angle));
    return {centre.x - half_x, centre.x + half_x, centre.depth - half_depth, centre.depth + half_depth};
  }
  SectionBox box{infinity, -infinity, infinity, -infinity};
  for (const auto& [x, depth] : flaw.polygon)
    box = {std::min(box.left, x), std::max(box.right, x), std::min(box.top, depth),
           std::max(box.bottom, depth)};
  return box;
}

bool contains(const Flaw& flaw, SectionPoint point) {
  if (flaw.ellipse) {
    const auto& [centre, a, b, angle] = *flaw.ellipse;
    const Complex local = Complex(point.x - centre.x, point.depth - centre.depth) * std::polar(1.0, -angle);
    return std::hypot(local.real() / a, local.imag() / b) < 1;
  }
  bool inside = false;
  SectionPoint from = flaw.polygon.back();
  for (const SectionPoint& to : flaw.polygon) {
    if ((from.depth > point.depth) != (to.depth > point.depth) &&
        point.x < from.x + (to.x - from.x) * (point.depth - from.depth) / (to.depth - from.depth))
      inside = !inside;
    from = to;
  }
  return inside;
}

Inspection shifted(Inspection inspection, double distance) {
  for (Flaw& flaw : inspection.flaws) {
    for (SectionPoint& vertex : flaw.polygon) vertex.x += distance;
    if (flaw.ellipse) flaw.ellipse->centre.x += distance;
  }
  for (Slot& slot : inspection.slots) slot.x += distance;
  return inspection;
}

}  // namespace foucault
