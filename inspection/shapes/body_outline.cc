#include "foucault/inspection/shapes/body_outline.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"
#include "foucault/support/overloaded.h"

namespace foucault {
namespace {

constexpr int corners_per_turn = 48;

/// From -1 to 1: the two ends, or as many places as a half ellipse needs.
std::vector<double> places_along(bool is_curved) {
  const int steps = is_curved ? corners_per_turn / 2 : 1;
  std::vector<double> places;
  for (int i = 0; i <= steps; ++i) places.push_back(-std::cos(pi * i / steps));
  return places;
}

/// `depths_at` gives the near and the far edge at each place. A level edge keeps only its ends.
template <class Depths>
Polygon between(double middle, double half_width, const std::vector<double>& places,
                const Depths& depths_at) {
  Polygon all(2 * places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto [top, bottom] = depths_at(places[i]);
    all[i] = {middle + half_width * places[i], top};
    all[all.size() - 1 - i] = {all[i].x, bottom};
  }
  const double rounding = 1e-7 * half_width;
  const auto is_level = [&](SectionPoint a, SectionPoint b) {
    return std::abs(a.depth - b.depth) < rounding;
  };
  Polygon outline;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const SectionPoint before = all[(i + all.size() - 1) % all.size()], after = all[(i + 1) % all.size()];
    const bool repeats = all[i].x == before.x && is_level(all[i], before);
    const bool is_on_the_way = is_level(before, all[i]) && is_level(all[i], after) &&
                               (all[i].x - before.x) * (after.x - all[i].x) > 0;
    if (!repeats && !is_on_the_way) outline.push_back(all[i]);
  }
  return outline;
}

Polygon slot_face(const Slot& slot) {
  std::vector<double> places = places_along(slot.profile != Slot::Profile::rectangular);
  if (slot.profile == Slot::Profile::tabulated) {
    places.clear();
    for (std::size_t i = 0; i < slot.shares.size(); ++i)
      places.push_back(2.0 * i / (slot.shares.size() - 1) - 1);
  }
  const double sense = std::cos(slot.angle) < -1e-9 ? -1 : 1;
  return between(slot.x, sense * slot.length / 2, places,
                 [&](double place) { return slot.depths_at(place * slot.length / 2); });
}

Polygon pit_section(const Pit& pit) {
  const std::vector<double> places = pit.profile == Pit::Profile::conical
                                         ? std::vector{-1.0, 0.0, 1.0}
                                         : places_along(pit.profile == Pit::Profile::spherical);
  return between(pit.x, pit.radius, places, [&](double place) {
    const double reach = pit.reach_at(std::abs(place) * pit.radius);
    return pit.opens_far ? std::pair(pit.bottom - reach, pit.bottom) : std::pair(pit.top, pit.top + reach);
  });
}

Polygon section_outline(const CrossSection& section) {
  Polygon outline = section.polygon;
  for (int i = 0; section.ellipse && i < corners_per_turn; ++i)
    outline.push_back(section.ellipse->at(2 * pi * i / corners_per_turn));
  return outline;
}

}  // namespace

Polygon outline_of(const Body& body) {
  return std::visit(Overloaded{[](const CrossSection& section) { return section_outline(section); },
                               [](const Slot& slot) { return slot_face(slot); },
                               [](const Pit& pit) { return pit_section(pit); },
                               [](const auto& /*feature*/) { return Polygon(); }},
                    body.shape);
}

double signed_area(std::span<const SectionPoint> polygon) {
  double twice = 0;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const SectionPoint from = polygon[i], to = polygon[(i + 1) % polygon.size()];
    twice += (from.x - to.x) * (from.depth + to.depth);
  }
  return twice / 2;
}

Polygon stretched_to(Polygon polygon, const SectionBox& box) {
  const SectionBox own = bounding_box(CrossSection{polygon});
  for (auto& [x, depth] : polygon) {
    x = std::lerp(box.left, box.right, (x - own.left) / own.width());
    depth = std::lerp(box.top, box.bottom, (depth - own.top) / own.height());
  }
  return polygon;
}

std::vector<double> crossings_at(std::span<const SectionPoint> polygon, double x) {
  std::vector<double> depths;
  SectionPoint from = polygon.back();
  for (const SectionPoint& to : polygon) {
    if ((from.x > x) != (to.x > x))
      depths.push_back(from.depth + (to.depth - from.depth) * (x - from.x) / (to.x - from.x));
    from = to;
  }
  std::ranges::sort(depths);
  return depths;
}

double overlap_of(const Polygon& a, const Polygon& b) {
  constexpr int strips = 200;  // good to about 1e-4
  const SectionBox first = bounding_box(CrossSection{a}), second = bounding_box(CrossSection{b});
  const double left = std::max(first.left, second.left);
  const double step = (std::min(first.right, second.right) - left) / strips;
  double shared = 0;
  for (int strip = 0; step > 0 && strip < strips; ++strip) {
    const double x = left + (strip + 0.5) * step;
    const std::vector<double> of_a = crossings_at(a, x), of_b = crossings_at(b, x);
    for (std::size_t i = 0; i < of_a.size(); i += 2)
      for (std::size_t j = 0; j < of_b.size(); j += 2)
        shared += step * std::max(std::min(of_a[i + 1], of_b[j + 1]) - std::max(of_a[i], of_b[j]), 0.0);
  }
  return std::min(shared / (std::abs(signed_area(a)) + std::abs(signed_area(b)) - shared), 1.0);
}

}  // namespace foucault
