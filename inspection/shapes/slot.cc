#include <algorithm>
#include <cmath>

#include "foucault/inspection/shapes/random_outlines.h"
#include "foucault/inspection/shapes/site.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

/// Any nearer to running along an edge, a slot would shave it.
constexpr double most_slant_to_edge_deg = 75;
/// Of its radius. Further off its axis, a leaning slot would meet the wall at a glancing angle.
constexpr double most_aside_in_hole = 0.75;

const Feature& feature_of(const BodyChoice& body, const Specimen& specimen) {
  std::vector<std::string> names;
  for (const Feature& feature : specimen.features) {
    if (!feature.body.is<Hole>() && !feature.body.is<Edge>()) continue;
    if (feature.name == body.spec.feature) return feature;
    names.push_back(feature.name);
  }
  throw KeyError(body.path + ".feature", "is '{}', which names no hole or edge{}", body.spec.feature,
                 names.empty() ? "" : suggestion(body.spec.feature, names));
}

/// Puts the slot's first end on the feature's wall.
void attach(Slot& slot, const BodyChoice& body, const Site& site) {
  const Body& feature = feature_of(body, site.specimen).body;
  Complex start;
  if (const auto* hole = std::get_if<Hole>(&feature.shape)) {
    if (slot.width > hole->radius)
      throw KeyError(body.path + ".width_mm", "is {:g}; it must be at most the hole's radius, {:g}",
                     slot.width / millimetre, hole->radius / millimetre);
    const double aside = (slot.bottom - slot.top) * std::abs(std::tan(slot.lean)) + slot.width / 2;
    if (aside > most_aside_in_hole * hole->radius)
      throw KeyError(body.path + ".lean_deg",
                     "takes the slot {:.3g} mm aside; in that hole it may go {:.3g} mm", aside / millimetre,
                     most_aside_in_hole * hole->radius / millimetre);
    start = Complex(hole->x, hole->z) + std::polar(hole->radius, slot.angle);
    // The mesh under a leaning slot must be level as far as the axis.
    slot.root = slot.lean == 0 ? hole->radius / 2 : hole->radius;
  } else {
    const auto& edge = std::get<Edge>(feature.shape);
    const double slant = std::abs(std::remainder(slot.angle - edge.angle - pi, 2 * pi));
    if (slant > most_slant_to_edge_deg * degree)
      throw KeyError(body.path + ".angle_deg",
                     "is {:g}; to run into the metal from that edge it must be within {:g} of {:g}",
                     slot.angle / degree, most_slant_to_edge_deg,
                     std::remainder(edge.angle / degree + 180, 360) + 0.0);
    start = {edge.x, edge.z};
    slot.root = slot.width * std::tan(slant) + slot.length / 4;
  }
  const Complex centre = start + std::polar(slot.length / 2, slot.angle);
  slot.x = site.from_origin_mm(centre.real() / millimetre) * millimetre;
  slot.z = centre.imag();
  if (slot.profile == Slot::Profile::semi_elliptical && body.spec.top.has_value())
    slot.profile = Slot::Profile::mid_wall;
}

void check_in_tube(const Slot& slot, const BodyChoice& body, const Site& site) {
  site.check_fits_bore(body, "width_mm", slot.width * std::abs(std::cos(slot.angle)));
  const double girth = 2 * pi * (site.specimen.tube_inner_radius + (slot.opens_far ? slot.bottom : slot.top));
  if (slot.length * std::abs(std::sin(slot.angle)) > girth * (1 + 1e-3))
    throw KeyError(body.path + ".length_mm", "is {:g}, which is more than once round the tube, {:.6g} mm",
                   slot.length / millimetre, girth / millimetre);
}

/// One that starts at a hole or an edge is deepest there.
std::vector<double> random_shares(const BodyChoice& body) {
  constexpr std::size_t points = 13;  // each is a kink that the mesh must follow
  Random random(body.seed);
  if (body.spec.feature.empty()) return random_profile(points, random);
  std::vector<double> shares = random_profile(2 * points - 1, random);
  if (std::ranges::max_element(shares) - shares.begin() >= std::ssize(shares) / 2)
    std::ranges::reverse(shares);
  const auto deepest = std::ranges::max_element(shares) - shares.begin();
  std::vector<double> rest;
  for (std::size_t i = 0; i < points; ++i)
    rest.push_back(shares[deepest + i * (shares.size() - 1 - deepest) / (points - 1)]);
  return rest;
}

PlacedBody place_slot(const BodyChoice& body, const Site& site) {
  const BodySpec& spec = body.spec;
  const Values& values = site.values;
  const double depth_mm = spec.depths.empty() ? values(spec.depth) : std::ranges::max(spec.depths);
  Site::Span span = site.span_of(body, depth_mm);
  const bool is_free = spec.profile == "free";
  Slot slot{.x = site.x_of(spec),
            .z = site.z_of(spec),
            .length = values(spec.length) * millimetre,
            .width = values(spec.width) * millimetre,
            .top = span.top,
            .bottom = span.bottom,
            .angle = values(spec.angle) * degree,
            .profile = spec.depths.empty() && !is_free ? Slot::Profile(profile_index(body))
                                                       : Slot::Profile::tabulated,
            .opens_far = span.opens_far,
            .lean = values(spec.lean) * degree};
  for (const double depth : spec.depths) slot.shares.push_back(depth / depth_mm);
  if (is_free) slot.shares = random_shares(body);
  if (slot.width == 0 && !spec.is_void())
    throw KeyError(body.path + ".width_mm", "is 0, which leaves no room for a filling");
  if (!site.specimen.has_z()) check_in_tube(slot, body, site);
  const double typed_x = slot.x;
  if (!spec.feature.empty()) attach(slot, body, site);
  span.measures.insert({{"x_mm", as_given(values(spec.x) + (slot.x - typed_x) / millimetre, values(spec.x))},
                        {"width_mm", values(spec.width)},
                        {"length_mm", values(spec.length)}});
  const Freedom freedom = span.opens_far ? Freedom::open_at_bottom : Freedom::open_at_top;
  return {
      {std::move(slot), site.material_of(spec)}, std::move(span.measures), is_free ? freedom : Freedom::none};
}

}  // namespace

Shape slot_shape() {
  return {"slot",
          "A notch or a crack of finite length. `invert` finds a `free` profile, and `simulate` draws one "
          "for each specimen.",
          {"length_mm", "width_mm", "depth_mm"},
          {"angle_deg", "z_mm", "around_deg", "profile", "depths_mm", "lean_deg", "feature"},
          place_slot,
          Shape::Extent::finite,
          {"rectangular", "semi-elliptical", "quarter-elliptical", "free"}};
}

}  // namespace foucault
