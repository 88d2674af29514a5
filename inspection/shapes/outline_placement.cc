#include "foucault/inspection/shapes/outline_placement.h"

#include <algorithm>
#include <cmath>

namespace foucault {
namespace {

constexpr double steepest_open_tilt_deg = 80;

/// cos + j sin, exact at right angles so that upright edges stay upright.
Complex turn_by(double angle_deg) {
  const Complex turn = std::polar(1.0, angle_deg * degree);
  return std::fmod(angle_deg, 90) == 0 ? Complex(std::round(turn.real()), std::round(turn.imag())) : turn;
}

/// Applies `map` to each vertex, or to an ellipse's centre.
template <class Map>
void move_points(CrossSection& outline, const Map& map) {
  std::ranges::transform(outline.polygon, outline.polygon.begin(), map);
  if (outline.ellipse) outline.ellipse->centre = map(outline.ellipse->centre);
}

/// About the middle of its bounding box.
void rotate_outline(CrossSection& outline, double angle_deg) {
  if (angle_deg == 0) return;
  const SectionBox box = bounding_box(outline);
  const Complex middle((box.left + box.right) / 2, (box.top + box.bottom) / 2);
  move_points(outline, [&](SectionPoint point) {
    const Complex turned = middle + (Complex(point.x, point.depth) - middle) * turn_by(angle_deg);
    return SectionPoint{turned.real(), turned.imag()};
  });
  if (outline.ellipse) outline.ellipse->angle = angle_deg * degree;
}

/// The depth of the edge that lies flat against that wall, if there is one.
std::optional<double> mouth_depth(const CrossSection& outline, std::string_view side) {
  const SectionBox box = bounding_box(outline);
  const double depth = side == "near" ? box.top : box.bottom;
  const auto corners = std::ranges::count(outline.polygon, depth, &SectionPoint::depth);
  return corners >= 2 ? std::optional(depth) : std::nullopt;
}

/// A plain rotation would close the mouth of a notch to one point. So an anchored shape with a mouth is
/// sheared instead, in the way that keeps its angle, its length, its width across the length and its area.
void turn_outline(CrossSection& outline, const BodyChoice& body, double angle_deg) {
  if (body.side.empty() || std::fmod(angle_deg, 90) == 0) return rotate_outline(outline, angle_deg);
  const double tilt = std::remainder(angle_deg, 180);
  CrossSection upright = outline;
  rotate_outline(upright, std::round((angle_deg - tilt) / 180) * 180);
  const std::optional<double> mouth = mouth_depth(upright, body.side);
  if (!mouth) return rotate_outline(outline, angle_deg);
  if (std::abs(tilt) > steepest_open_tilt_deg)
    throw KeyError(
        body.path + ".angle_deg",
        "reaches {:g}, which lays an open defect almost flat on its wall; it may tilt by up to {:g}",
        angle_deg, steepest_open_tilt_deg);
  const Complex turn = turn_by(tilt);
  move_points(upright, [&](SectionPoint point) {
    const double along = point.depth - *mouth;
    return SectionPoint{point.x / turn.real() - along * turn.imag(), *mouth + along * turn.real()};
  });
  outline = std::move(upright);
}

/// Takes back the last digits by which an ellipse that touches a face or an interface crosses it.
void snap_ellipse(CrossSection& outline, Ellipse& ellipse, const Site& site) {
  const SectionBox box = bounding_box(outline);
  const double overshoot = std::max(site.snapped(box.top) - box.top, box.bottom - site.snapped(box.bottom));
  if (overshoot <= 0) return;
  const double scale = 1 - 8 * overshoot / box.height() - 1e-15;
  ellipse.half_width *= scale;
  ellipse.half_height *= scale;
}

}  // namespace

PlacedBody place_outline(CrossSection outline, Anchor anchor, const BodyChoice& body, const Site& site) {
  const BodySpec& spec = body.spec;
  const Values& values = site.values;
  if (spec.mirrored)
    move_points(outline, [](SectionPoint point) { return SectionPoint{-point.x, point.depth}; });
  if (std::ranges::count(body.shape.takes, "angle_deg") > 0) turn_outline(outline, body, values(spec.angle));

  const SectionBox box = bounding_box(outline);
  const double middle = (box.left + box.right) / 2;
  const double top = site.top_mm_of(body, box.height(), box.top);
  site.check_fits(body, top * millimetre, (top + box.height()) * millimetre);
  const double across = site.from_origin_mm(values(spec.x)) - (anchor == Anchor::middle ? middle : 0);
  move_points(outline, [&](SectionPoint point) {
    return SectionPoint{(point.x + across) * millimetre,
                        site.snapped((point.depth + (top - box.top)) * millimetre)};
  });
  if (outline.ellipse) {
    outline.ellipse->half_width *= millimetre;
    outline.ellipse->half_height *= millimetre;
    snap_ellipse(outline, *outline.ellipse, site);
  }

  const double height_mm = as_given(box.height(), values(spec.height, values(spec.width)));
  PlacedBody placed{
      {std::move(outline), site.material_of(spec)},
      {{"x_mm", as_given(values(spec.x) + (anchor == Anchor::middle ? 0 : middle), values(spec.x))},
       {"top_mm", as_given(top, values(spec.top))},
       {"width_mm", as_given(box.width(), values(spec.width))},
       {"height_mm", height_mm}}};
  if (site.is_open(body, top * millimetre, (top + box.height()) * millimetre))
    placed.measures["depth_mm"] = height_mm;
  return placed;
}

}  // namespace foucault
