#include <cmath>

#include "foucault/inspection/shapes/site.h"

namespace foucault {
namespace {

/// That of aircraft rivets and screws.
constexpr double usual_countersink_deg = 100;

PlacedBody place_hole(const BodyChoice& body, const Site& site) {
  const BodySpec& spec = body.spec;
  Hole hole{site.x_of(spec), site.z_of(spec), site.values(spec.diameter) / 2 * millimetre, site.wall()};
  if (spec.countersink_diameter.has_value()) {
    const std::string key = body.path + ".countersink_diameter_mm";
    hole.head_radius = site.values(spec.countersink_diameter) / 2 * millimetre;
    hole.head_depth =
        site.snapped((hole.head_radius - hole.radius) /
                     std::tan(site.values(spec.countersink_angle, usual_countersink_deg) * degree / 2));
    if (hole.head_depth <= 0)
      throw KeyError(key, "is {:g}; it must be above diameter_mm ({:g})", 2 * hole.head_radius / millimetre,
                     2 * hole.radius / millimetre);
    if (hole.head_depth > site.wall())
      throw KeyError(key, "makes a cone {:.4g} mm deep, in layers of {:g} mm", hole.head_depth / millimetre,
                     site.wall() / millimetre);
  } else if (spec.countersink_angle.has_value()) {
    throw KeyError(body.path + ".countersink_deg", "needs countersink_diameter_mm");
  }
  return {{hole, site.material_of(spec)}};
}

}  // namespace

Shape hole_shape() {
  return {"hole",
          "A feature through all layers of a `plate`. With a material it holds a flush fastener, in contact.",
          {"diameter_mm"},
          {"z_mm", "countersink_diameter_mm", "countersink_deg", "count", "pitch_mm", "angle_deg"},
          place_hole,
          Shape::Extent::plate_feature};
}

}  // namespace foucault
