#include "foucault/report/body_outlines.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"
#include "foucault/support/overloaded.h"

namespace foucault::report {
namespace {

constexpr int steps_per_turn = 72;

/// The outline between the near and far edge that `depths_at` gives for places from -1 to 1.
template <class Depths>
Polyline between_edges(double middle, double half_width, std::vector<double> places,
                       const Depths& depths_at) {
  for (int i = 0; i <= steps_per_turn / 2; ++i) places.push_back(-std::cos(2 * pi * i / steps_per_turn));
  std::ranges::sort(places);
  Polyline outline(2 * places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto [top, bottom] = depths_at(places[i]);
    outline[i] = {middle + half_width * places[i], top};
    outline[outline.size() - 1 - i] = {middle + half_width * places[i], bottom};
  }
  return outline;
}

Polyline slot_from_side(const Slot& slot, SlotView view) {
  const double along = view == SlotView::along_scan ? std::cos(slot.angle) : 1;
  const double across = view == SlotView::along_scan ? std::sin(slot.angle) : 0;
  std::vector<double> kinks;
  for (std::size_t i = 0; i < slot.shares.size(); ++i)
    kinks.push_back(2.0 * i / (slot.shares.size() - 1) - 1);
  const bool is_end_on = slot.length * std::abs(along) <= slot.width * std::abs(across) + 1e-9 * slot.length;
  Polyline outline = between_edges(
      slot.x, std::copysign(slot.length * std::abs(along) + slot.width * std::abs(across), along) / 2, kinks,
      [&](double place) {
        return is_end_on ? std::pair(slot.top, slot.bottom) : slot.depths_at(place * slot.length / 2);
      });
  for (SectionPoint& point : outline)
    point.x -=
        across * std::tan(slot.lean) * std::abs(point.depth - (slot.opens_far ? slot.bottom : slot.top));
  return outline;
}

Polyline turned_box(double x, double z, const SectionBox& box, double angle) {
  Polyline corners = box_outline(box);
  for (SectionPoint& corner : corners) {
    const Complex turned = Complex(corner.x, corner.depth) * std::polar(1.0, angle);
    corner = {x + turned.real(), z + turned.imag()};
  }
  return corners;
}

}  // namespace

Polyline box_outline(const SectionBox& box) {
  return {{box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
}

Polyline ellipse_outline(const Ellipse& ellipse) {
  Polyline points;
  for (int i = 0; i <= steps_per_turn; ++i) points.push_back(ellipse.at(2 * pi * i / steps_per_turn));
  return points;
}

Polyline side_outline(const Body& body, SlotView view, const SectionBox& window) {
  const auto of_section = [](const CrossSection& section) {
    return section.ellipse ? ellipse_outline(*section.ellipse) : section.polygon;
  };
  const auto of_pit = [](const Pit& pit) {
    return between_edges(pit.x, pit.radius, {}, [&](double place) {
      const double reach = pit.reach_at(std::abs(place) * pit.radius);
      return pit.opens_far ? std::pair(pit.bottom - reach, pit.bottom) : std::pair(pit.top, pit.top + reach);
    });
  };
  const auto of_hole = [](const Hole& hole) {
    const double mouth = std::max(hole.radius, hole.head_radius);
    return Polyline{{hole.x - mouth, 0},
                    {hole.x + mouth, 0},
                    {hole.x + hole.radius, hole.head_depth},
                    {hole.x + hole.radius, hole.bottom},
                    {hole.x - hole.radius, hole.bottom},
                    {hole.x - hole.radius, hole.head_depth}};
  };
  const auto of_edge = [&](const Edge& edge) {
    const double outwards = std::cos(edge.angle);
    if (std::abs(outwards) < 1e-6) return Polyline();
    const double crossing = std::clamp(edge.x + edge.z * std::tan(edge.angle), window.left, window.right);
    return box_outline({crossing, outwards > 0 ? window.right : window.left, edge.top, edge.bottom});
  };
  return std::visit(Overloaded{of_section, of_pit, of_hole, of_edge,
                               [&](const Slot& slot) { return slot_from_side(slot, view); }},
                    body.shape);
}

Polyline top_outline(const Body& body, const SectionBox& window) {
  const SectionBox box = bounding_box(body);
  const auto of_section = [&](const CrossSection&) {
    return box_outline({box.left, box.right, window.top, window.bottom});
  };
  const auto of_slot = [](const Slot& slot) {
    return turned_box(slot.x, slot.z, {-slot.length / 2, slot.length / 2, -slot.width / 2, slot.width / 2},
                      slot.angle);
  };
  const auto of_edge = [&](const Edge& edge) {
    const double far = 2 * std::hypot(window.width(), window.height());
    return turned_box(edge.x, edge.z, {0, far, -far, far}, edge.angle);
  };
  const auto of_round = [&](const auto& round) {
    return ellipse_outline({{round.x, round.z}, box.width() / 2, box.width() / 2});
  };
  return std::visit(Overloaded{of_section, of_slot, of_edge, of_round}, body.shape);
}

}  // namespace foucault::report
