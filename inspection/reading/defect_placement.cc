#include <algorithm>
#include <cmath>

#include "foucault/inspection/problem/polygon.h"
#include "foucault/inspection/reading/placement.h"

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
void move_points(CrossSection& flaw, const Map& map) {
  std::ranges::transform(flaw.polygon, flaw.polygon.begin(), map);
  if (flaw.ellipse) flaw.ellipse->centre = map(flaw.ellipse->centre);
}

/// About the middle of its bounding box.
void rotate_flaw(CrossSection& flaw, double angle_deg) {
  if (angle_deg == 0) return;
  const SectionBox box = bounding_box(flaw);
  const Complex middle((box.left + box.right) / 2, (box.top + box.bottom) / 2);
  move_points(flaw, [&](SectionPoint point) {
    const Complex turned = middle + (Complex(point.x, point.depth) - middle) * turn_by(angle_deg);
    return SectionPoint{turned.real(), turned.imag()};
  });
  if (flaw.ellipse) flaw.ellipse->angle = angle_deg * degree;
}

/// The depth of the edge that lies flat against that wall, if there is one.
std::optional<double> mouth_depth(const CrossSection& flaw, std::string_view side) {
  const SectionBox box = bounding_box(flaw);
  const double depth = side == "near" ? box.top : box.bottom;
  const auto corners = std::ranges::count(flaw.polygon, depth, &SectionPoint::depth);
  return corners >= 2 ? std::optional(depth) : std::nullopt;
}

/// A plain rotation would close the mouth of a notch to one point. So an anchored shape with a mouth is
/// sheared instead, in the way that keeps its angle, its length, its width across the length and its area.
void turn_flaw(CrossSection& flaw, const DefectChoice& defect, double angle_deg) {
  if (defect.side.empty() || std::fmod(angle_deg, 90) == 0) return rotate_flaw(flaw, angle_deg);
  const double tilt = std::remainder(angle_deg, 180);
  CrossSection upright = flaw;
  rotate_flaw(upright, std::round((angle_deg - tilt) / 180) * 180);
  const std::optional<double> mouth = mouth_depth(upright, defect.side);
  if (!mouth) return rotate_flaw(flaw, angle_deg);
  if (std::abs(tilt) > steepest_open_tilt_deg)
    throw KeyError(
        defect.path + ".angle_deg",
        "reaches {:g}, which lays an open defect almost flat on its wall; it may tilt by up to {:g}",
        angle_deg, steepest_open_tilt_deg);
  const Complex turn = turn_by(tilt);
  move_points(upright, [&](SectionPoint point) {
    const double along = point.depth - *mouth;
    return SectionPoint{point.x / turn.real() - along * turn.imag(), *mouth + along * turn.real()};
  });
  flaw = std::move(upright);
}

void check_outline(const CrossSection& flaw, const std::string& path) {
  if (flaw.polygon.size() < 3)
    throw KeyError(path + ".vertices_mm", "has {} distinct vertices; a polygon needs at least 3",
                   flaw.polygon.size());
  if (const auto edges = crossing_edges(flaw.polygon)) {
    const SectionPoint first = flaw.polygon[edges->first];
    const SectionPoint second = flaw.polygon[edges->second];
    throw KeyError(path + ".vertices_mm",
                   "crosses or touches itself at the edges from [{:g}, {:g}] and from [{:g}, {:g}]; list the "
                   "vertices in order round an outline with some area",
                   first.x, first.depth, second.x, second.depth);
  }
}

/// The depths of a specimen's faces and interfaces, and what may lie where.
class Stack {
 public:
  explicit Stack(const Setup& setup)
      : interfaces_(setup.specimen.interface_depths()),
        rounding_(1e-12 * wall() + 1e-15),
        clearance_(probe_clearance(setup)) {}

  [[nodiscard]] double wall() const { return interfaces_.back(); }
  /// Of a layer, or of the whole wall.
  [[nodiscard]] std::pair<double, double> faces_of(std::optional<double> layer) const {
    if (!layer) return {0, wall()};
    const auto index = static_cast<std::size_t>(*layer);
    return {interfaces_.at(index), interfaces_.at(index + 1)};
  }

  /// A depth that misses an interface by rounding alone would leave a sliver to mesh.
  [[nodiscard]] double snapped(double depth) const {
    for (const double interface : interfaces_)
      if (std::abs(depth - interface) <= rounding_) return interface;
    return depth;
  }

  /// Whether a defect between these depths reaches into the wall from one of its faces.
  [[nodiscard]] bool is_open(double top, double bottom) const {
    return snapped(top) == 0 || snapped(bottom) == wall();
  }

  void check_fits(const DefectChoice& defect, double top, double bottom) const {
    top = snapped(top);
    bottom = snapped(bottom);
    if (defect.spec.is_void() && (top < 0 || bottom > wall()))
      throw KeyError(culprit(defect, top),
                     "puts the defect outside the metal: it spans the depths {:.9g} to {:.9g} mm, and the "
                     "layers 0 to {:.9g} mm",
                     top / millimetre, bottom / millimetre, wall() / millimetre);
    if (top < 0 && -top >= clearance_ - rounding_)
      throw KeyError(culprit(defect, top),
                     "raises the inclusion {:g} mm above the surface, into the path of the probe at {:g} mm",
                     -top / millimetre, clearance_ / millimetre);
    if (bottom <= top)
      throw KeyError(culprit(defect, top), "leaves the defect too thin to tell from rounding");
  }

 private:
  /// The key to change.
  [[nodiscard]] std::string culprit(const DefectChoice& defect, double top) const {
    const DefectSpec& spec = defect.spec;
    if (spec.top.has_value() && (top < 0 || top >= wall())) return defect.path + ".top_mm";
    const std::string_view size = defect.shape.needs.back();
    return fmt::format("{}.{}{}", defect.path, size, spec.top.has_value() ? " with top_mm" : "");
  }

  std::vector<double> interfaces_;
  double rounding_;
  double clearance_;
};

/// Of a defect `height` high, in millimetres; `unplaced` if no key says.
double top_of(const DefectChoice& defect, const Values& values, const Stack& stack, double height,
              double unplaced) {
  if (defect.side.empty()) return values(defect.spec.top, unplaced);
  const auto [near, far] = stack.faces_of(defect.spec.layer);
  return defect.side == "near" ? near / millimetre : far / millimetre - height;
}

/// The typed or drawn value where the measured one differs from it by rounding alone.
double as_given(double measured, double given) {
  return std::abs(measured - given) < 1e-10 ? given : std::round(measured * 1e10) / 1e10 + 0.0;
}

Material material_of(const DefectSpec& spec, const Values& values) {
  return {values(spec.conductivity, 0), values(spec.permeability, 1)};
}

/// Takes back the last digits by which an ellipse that touches a face or an interface crosses it.
void snap_ellipse(CrossSection& flaw, Ellipse& ellipse, const Stack& stack) {
  const SectionBox box = bounding_box(flaw);
  const double overshoot = std::max(stack.snapped(box.top) - box.top, box.bottom - stack.snapped(box.bottom));
  if (overshoot <= 0) return;
  const double scale = 1 - 8 * overshoot / box.height() - 1e-15;
  ellipse.half_width *= scale;
  ellipse.half_height *= scale;
}

std::map<std::string, double> place_flaw(const DefectChoice& defect, const Values& values, double origin_mm,
                                         Inspection& inspection) {
  const DefectSpec& spec = defect.spec;
  const Stack stack(inspection.setup);
  const bool has_own_origin = defect.shape.name == "polygon";
  CrossSection flaw = defect.shape.outline(spec, values, defect.seed);
  if (has_own_origin) check_outline(flaw, defect.path);
  if (spec.mirrored)
    move_points(flaw, [](SectionPoint point) { return SectionPoint{-point.x, point.depth}; });
  if (!defect.shape.is_random) turn_flaw(flaw, defect, values(spec.angle));

  const SectionBox box = bounding_box(flaw);
  const double middle = (box.left + box.right) / 2;
  const double top = top_of(defect, values, stack, box.height(), box.top);
  stack.check_fits(defect, top * millimetre, (top + box.height()) * millimetre);
  const double across = values(spec.x) - origin_mm - (has_own_origin ? 0 : middle);
  move_points(flaw, [&](SectionPoint point) {
    return SectionPoint{(point.x + across) * millimetre,
                        stack.snapped((point.depth + (top - box.top)) * millimetre)};
  });
  if (flaw.ellipse) {
    flaw.ellipse->half_width *= millimetre;
    flaw.ellipse->half_height *= millimetre;
    snap_ellipse(flaw, *flaw.ellipse, stack);
  }
  inspection.defects.push_back({std::move(flaw), material_of(spec, values)});

  const double top_mm = as_given(top, values(spec.top));
  const double height_mm = as_given(box.height(), values(spec.height, values(spec.width)));
  std::map<std::string, double> measures{
      {"x_mm", as_given(values(spec.x) + (has_own_origin ? middle : 0), values(spec.x))},
      {"top_mm", top_mm},
      {"width_mm", as_given(box.width(), values(spec.width))},
      {"height_mm", height_mm}};
  if (!defect.side.empty() || stack.is_open(top * millimetre, (top + box.height()) * millimetre))
    measures["depth_mm"] = height_mm;
  return measures;
}

std::map<std::string, double> place_slot(const DefectChoice& defect, const Values& values, double origin_mm,
                                         Inspection& inspection) {
  const DefectSpec& spec = defect.spec;
  const Stack stack(inspection.setup);
  const double depth = values(spec.depth);
  const double top = top_of(defect, values, stack, depth, 0);
  Slot slot{.x = (values(spec.x) - origin_mm) * millimetre,
            .z = values(spec.z) * millimetre,
            .length = values(spec.length) * millimetre,
            .width = values(spec.width) * millimetre,
            .top = stack.snapped(top * millimetre),
            .bottom = stack.snapped((top + depth) * millimetre),
            .angle = values(spec.angle) * degree,
            .profile = spec.profile == "semi-elliptical" ? Slot::Profile::semi_elliptical
                                                         : Slot::Profile::rectangular};
  slot.opens_far = defect.side == "far" || (slot.top > 0 && slot.bottom == stack.wall());
  stack.check_fits(defect, slot.top, slot.bottom);
  inspection.defects.push_back({slot, material_of(spec, values)});
  std::map<std::string, double> measures{{"x_mm", values(spec.x)},
                                         {"top_mm", as_given(top, values(spec.top))},
                                         {"width_mm", values(spec.width)},
                                         {"height_mm", depth},
                                         {"length_mm", values(spec.length)}};
  if (!defect.side.empty() || stack.is_open(slot.top, slot.bottom)) measures["depth_mm"] = depth;
  return measures;
}

}  // namespace

DefectChoice::DefectChoice(const DefectSpec& defect, std::size_t variant, std::string key_path)
    : spec(defect),
      shape(shape_named(defect.shapes[variant % defect.shapes.size()])),
      path(std::move(key_path)) {
  if (!defect.sides.empty()) side = defect.sides[variant / defect.shapes.size() % defect.sides.size()];
}

std::map<std::string, double> place_defect(const DefectChoice& defect, const Values& values, double origin_mm,
                                           Inspection& inspection) {
  return (defect.shape.outline != nullptr ? place_flaw : place_slot)(defect, values, origin_mm, inspection);
}

std::set<std::string> measure_names(const DefectSpec& defect) {
  std::set<std::string> names{"x_mm", "top_mm", "depth_mm", "width_mm", "height_mm"};
  if (shape_named(defect.shapes.front()).outline == nullptr) names.insert("length_mm");
  return names;
}

}  // namespace foucault
