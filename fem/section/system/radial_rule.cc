#include "foucault/fem/section/system/radial_rule.h"

#include "foucault/fem/core/gauss.h"

namespace foucault::section {
namespace {

/// Over radii within this ratio, each further Gauss point gains a digit on 1/r.
constexpr double smooth_ratio = 3.5;
/// Further in, the rule is in log r, where 1/r is exact and this many nepers a panel serve the rest.
constexpr double nepers_per_panel = 4;
/// A radius below this share of the cell's largest is on the axis, where A = 0 cancels the weight.
constexpr double on_axis = 1e-13;

/// A rule from `low` to `high` for a polynomial over r.
std::vector<GaussPoint> radius_rule(double low, double high, int points) {
  const double middle = low < on_axis * high ? low : std::max(low, high / smooth_ratio);
  std::vector<GaussPoint> rule;
  for (const GaussPoint& node : gauss_rule(points))
    rule.push_back({std::lerp(middle, high, node.position), node.weight * (high - middle)});
  if (middle == low) return rule;
  const double nepers = std::log(middle / low);
  const int panels = static_cast<int>(std::ceil(nepers / nepers_per_panel));
  for (int panel = 0; panel < panels; ++panel) {
    for (const GaussPoint& node : gauss_rule(points)) {
      const double radius = low * std::exp(nepers * (panel + node.position) / panels);
      rule.push_back({radius, node.weight * radius * nepers / panels});
    }
  }
  return rule;
}

}  // namespace

TriangleRule radial_rule(const std::array<double, 3>& radii, int order) {
  struct Corner {
    double radius;
    Point place;
  };
  std::array<Corner, 3> corners{{{radii[0], {0, 0}}, {radii[1], {1, 0}}, {radii[2], {0, 1}}}};
  std::ranges::sort(corners, {}, &Corner::radius);
  const auto& [inner, middle, outer] = corners;
  if (outer.radius < smooth_ratio * inner.radius || middle.radius < on_axis * outer.radius) return {};

  // The line of the middle corner's radius cuts the cell into two triangles, each with one radius per slice.
  const double span = outer.radius - inner.radius;
  const Point across = inner.place + (middle.radius - inner.radius) / span * (outer.place - inner.place);
  TriangleRule rule;
  for (const Corner& apex : {inner, outer}) {
    const auto [low, high] = std::minmax(apex.radius, middle.radius);
    if (low == high) continue;
    for (const GaussPoint& slice : radius_rule(low, high, order + 2)) {
      const double from_apex = (slice.position - apex.radius) / (middle.radius - apex.radius);
      for (const GaussPoint& node : gauss_rule(order + 1)) {
        const Point on_base = middle.place + node.position * (across - middle.place);
        rule.points.push_back(apex.place + from_apex * (on_base - apex.place));
        rule.weights.push_back(node.weight * slice.weight * from_apex / span);
      }
    }
  }
  return rule;
}

}  // namespace foucault::section
