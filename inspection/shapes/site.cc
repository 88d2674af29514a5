#include "foucault/inspection/shapes/site.h"

#include <algorithm>
#include <cmath>

#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault {

Site::Site(const Setup& setup, const Values& of_ranges, double origin_mm)
    : specimen(setup.specimen),
      values(of_ranges),
      interfaces_(specimen.interface_depths()),
      origin_mm_(origin_mm),
      rounding_(1e-12 * wall() + 1e-15),
      clearances_(clearances_of(setup)) {}

std::pair<double, double> Site::faces_of(std::optional<double> layer) const {
  if (!layer) return {0, wall()};
  const auto index = static_cast<std::size_t>(*layer);
  return {interfaces_.at(index), interfaces_.at(index + 1)};
}

double Site::snapped(double depth) const {
  for (const double interface : interfaces_)
    if (std::abs(depth - interface) <= rounding_) return interface;
  return depth;
}

bool Site::is_open(const BodyChoice& body, double top, double bottom) const {
  return !body.side.empty() || snapped(top) == 0 || snapped(bottom) == wall();
}

void Site::check_fits(const BodyChoice& body, double top, double bottom) const {
  top = snapped(top);
  bottom = snapped(bottom);
  if (body.spec.is_void() && (top < 0 || bottom > wall()))
    throw KeyError(culprit(body, top),
                   "puts the defect outside the metal: it spans the depths {:.9g} to {:.9g} mm, and the "
                   "layers 0 to {:.9g} mm",
                   top / millimetre, bottom / millimetre, wall() / millimetre);
  if (top < 0 && -top >= clearances_[0] - rounding_)
    throw KeyError(culprit(body, top),
                   "raises the inclusion {:g} mm above the surface, into the path of the probe at {:g} mm",
                   -top / millimetre, clearances_[0] / millimetre);
  if (top < 0 && specimen.is_solid_rod())
    throw KeyError(culprit(body, top), "takes the inclusion past the axis, from which a rod's depths count");
  if (bottom > wall() && bottom - wall() >= clearances_[1] - rounding_)
    throw KeyError(culprit(body, top),
                   "takes the inclusion {:g} mm beyond the far side, into the path of the probe at {:g} mm",
                   (bottom - wall()) / millimetre, clearances_[1] / millimetre);
  if (bottom <= top) throw KeyError(culprit(body, top), "leaves the defect too thin to tell from rounding");
}

/// The key to change.
std::string Site::culprit(const BodyChoice& body, double top) const {
  const BodySpec& spec = body.spec;
  if (spec.top.has_value() && (top < 0 || top >= wall())) return body.path + ".top_mm";
  const std::string_view size = spec.depths.empty() ? body.shape.needs.back() : "depths_mm";
  return fmt::format("{}.{}{}", body.path, size, spec.top.has_value() ? " with top_mm" : "");
}

double Site::top_mm_of(const BodyChoice& body, double height_mm, double unplaced_mm) const {
  if (body.side.empty()) return values(body.spec.top, unplaced_mm);
  const auto [near, far] = faces_of(body.spec.layer);
  return body.side == "near" ? near / millimetre : far / millimetre - height_mm;
}

double Site::z_of(const BodySpec& body) const {
  return values(body.z) * millimetre + values(body.around) * degree * specimen.arc_radius();
}

Material Site::material_of(const BodySpec& body) const {
  return with_law({values(body.conductivity, 0), values(body.permeability, 1)}, body.law, values);
}

Site::Span Site::span_of(const BodyChoice& body, double depth_mm) const {
  const double top_mm = top_mm_of(body, depth_mm, 0);
  Span span{snapped(top_mm * millimetre), snapped((top_mm + depth_mm) * millimetre)};
  span.opens_far = body.side == "far" || (body.side.empty() && span.top > 0 && span.bottom == wall());
  check_fits(body, span.top, span.bottom);
  if (span.top == 0 && specimen.is_solid_rod())
    throw KeyError(body.path + ".side",
                   "must be \"far\" for a rod's surface; its depths count from the axis");
  if (span.top < 0 && specimen.has_z())
    throw KeyError(body.path + ".top_mm", "is {:g}; over a plate nothing may stand above the surface",
                   top_mm);
  span.measures = {{"top_mm", as_given(top_mm, values(body.spec.top))}, {"height_mm", depth_mm}};
  if (is_open(body, span.top, span.bottom)) span.measures["depth_mm"] = depth_mm;
  return span;
}

void Site::check_fits_bore(const BodyChoice& body, std::string_view key, double breadth) const {
  if (!specimen.has_z() && breadth > specimen.arc_radius())
    throw KeyError(fmt::format("{}.{}", body.path, key),
                   "is {:g}; in a tube it must be at most the inner radius, {:g}", breadth / millimetre,
                   specimen.arc_radius() / millimetre);
}

double as_given(double measured, double given) {
  return std::abs(measured - given) < 1e-10 ? given : std::round(measured * 1e10) / 1e10 + 0.0;
}

std::size_t profile_index(const BodyChoice& body) {
  const auto found = std::ranges::find(body.shape.profiles, body.spec.profile);
  return found == body.shape.profiles.end() ? 0 : found - body.shape.profiles.begin();
}

}  // namespace foucault
