#include "foucault/inspection/problem/body.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"
#include "foucault/support/overloaded.h"

namespace foucault {

SectionPoint Ellipse::at(double parameter) const {
  const double along = half_width * std::cos(parameter);
  const double across = half_height * std::sin(parameter);
  return {centre.x + along * std::cos(angle) - across * std::sin(angle),
          centre.depth + along * std::sin(angle) + across * std::cos(angle)};
}

SectionBox bounding_box(const CrossSection& section) {
  if (section.ellipse) {
    const auto& [centre, a, b, angle] = *section.ellipse;
    const double half_x = std::hypot(a * std::cos(angle), b * std::sin(angle));
    const double half_depth = std::hypot(a * std::sin(angle), b * std::cos(angle));
    return {centre.x - half_x, centre.x + half_x, centre.depth - half_depth, centre.depth + half_depth};
  }
  SectionBox box{infinity, -infinity, infinity, -infinity};
  for (const auto& [x, depth] : section.polygon)
    box = {std::min(box.left, x), std::max(box.right, x), std::min(box.top, depth),
           std::max(box.bottom, depth)};
  return box;
}

bool contains(const CrossSection& section, SectionPoint point) {
  if (section.ellipse) {
    const auto& [centre, a, b, angle] = *section.ellipse;
    const Complex local = Complex(point.x - centre.x, point.depth - centre.depth) * std::polar(1.0, -angle);
    return std::hypot(local.real() / a, local.imag() / b) < 1;
  }
  bool inside = false;
  SectionPoint from = section.polygon.back();
  for (const SectionPoint& to : section.polygon) {
    if ((from.depth > point.depth) != (to.depth > point.depth) &&
        point.x < from.x + (to.x - from.x) * (point.depth - from.depth) / (to.depth - from.depth))
      inside = !inside;
    from = to;
  }
  return inside;
}

SectionBox bounding_box(const Body& body) {
  const auto of_slot = [](const Slot& slot) {
    const double half =
        (slot.length * std::abs(std::cos(slot.angle)) + slot.width * std::abs(std::sin(slot.angle))) / 2;
    return SectionBox{slot.x - half, slot.x + half, slot.top, slot.bottom};
  };
  return std::visit(Overloaded{[](const CrossSection& section) { return bounding_box(section); }, of_slot},
                    body.shape);
}

void shift(Body& body, double distance) {
  const auto shift_section = [&](CrossSection& section) {
    for (SectionPoint& vertex : section.polygon) vertex.x += distance;
    if (section.ellipse) section.ellipse->centre.x += distance;
  };
  std::visit(Overloaded{shift_section, [&](auto& solid) { solid.x += distance; }}, body.shape);
}

}  // namespace foucault
