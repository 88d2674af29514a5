#include "foucault/inspection/shapes/site.h"

namespace foucault {
namespace {

PlacedBody place_pit(const BodyChoice& body, const Site& site) {
  const BodySpec& spec = body.spec;
  const double diameter_mm = site.values(spec.diameter);
  const double depth_mm = site.values(spec.depth);
  Site::Span span = site.span_of(body, depth_mm);
  const Pit pit{site.x_of(spec), site.z_of(spec), diameter_mm / 2 * millimetre,
                span.top,        span.bottom,     Pit::Profile(profile_index(body)),
                span.opens_far};
  if (pit.profile == Pit::Profile::spherical && depth_mm > diameter_mm / 2)
    throw KeyError(
        body.path + ".depth_mm",
        "is {:g}, which undercuts the mouth; a spherical pit is at most half its diameter deep, {:g}",
        depth_mm, diameter_mm / 2);
  site.check_fits_bore(body, "diameter_mm", 2 * pit.radius);
  span.measures.insert(
      {{"x_mm", site.values(spec.x)}, {"width_mm", diameter_mm}, {"length_mm", diameter_mm}});
  return {{pit, site.material_of(spec)}, std::move(span.measures)};
}

}  // namespace

Shape pit_shape() {
  return {"pit",
          "Corrosion, or a drilled hole: through, if it is flat and as deep as the wall.",
          {"diameter_mm", "depth_mm"},
          {"z_mm", "around_deg", "profile"},
          place_pit,
          Shape::Extent::finite,
          {"flat", "spherical", "conical"}};
}

}  // namespace foucault
