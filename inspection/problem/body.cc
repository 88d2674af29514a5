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

std::pair<double, double> Slot::depths_at(double along) const {
  const double run = std::clamp(along / length + 0.5, 0.0, 1.0);
  const auto circle = [](double sine) { return std::sqrt(1 - sine * sine); };
  double share = 1;
  switch (profile) {
    case Profile::rectangular:
      break;
    case Profile::semi_elliptical:
      share = circle(2 * run - 1);
      break;
    case Profile::quarter_elliptical:
      share = circle(run);
      break;
    case Profile::mid_wall:
      return {std::lerp(top, bottom, (1 - circle(run)) / 2), std::lerp(top, bottom, (1 + circle(run)) / 2)};
    case Profile::tabulated: {
      const double place = run * static_cast<double>(shares.size() - 1);
      const auto before = std::min(static_cast<std::size_t>(place), shares.size() - 2);
      share = std::lerp(shares[before], shares[before + 1], place - static_cast<double>(before));
    }
  }
  return opens_far ? std::pair(std::lerp(bottom, top, share), bottom)
                   : std::pair(top, std::lerp(top, bottom, share));
}

double Pit::reach_at(double distance) const {
  const double height = bottom - top;
  if (profile == Profile::flat) return height;
  if (profile == Profile::conical) return height * (1 - distance / radius);
  const double ball = (radius * radius + height * height) / (2 * height);
  return height - ball + std::sqrt(std::max(ball * ball - distance * distance, 0.0));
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
  const auto of_pit = [](const Pit& pit) {
    return SectionBox{pit.x - pit.radius, pit.x + pit.radius, pit.top, pit.bottom};
  };
  const auto of_hole = [](const Hole& hole) {
    const double radius = std::max(hole.radius, hole.head_radius);
    return SectionBox{hole.x - radius, hole.x + radius, 0, hole.bottom};
  };
  const auto of_edge = [](const Edge& edge) { return SectionBox{edge.x, edge.x, edge.top, edge.bottom}; };
  const auto of_section = [](const CrossSection& section) { return bounding_box(section); };
  return std::visit(Overloaded{of_section, of_slot, of_pit, of_hole, of_edge}, body.shape);
}

void shift(Body& body, double distance) {
  const auto shift_section = [&](CrossSection& section) {
    for (SectionPoint& vertex : section.polygon) vertex.x += distance;
    if (section.ellipse) section.ellipse->centre.x += distance;
  };
  std::visit(Overloaded{shift_section, [&](auto& solid) { solid.x += distance; }}, body.shape);
}

}  // namespace foucault
