#include "foucault/inspection/shapes/site.h"

namespace foucault {
namespace {

PlacedBody place_edge(const BodyChoice& body, const Site& site) {
  const BodySpec& spec = body.spec;
  const auto [top, bottom] = site.faces_of(spec.layer);
  return {{Edge{site.x_of(spec), site.z_of(spec), site.values(spec.angle) * degree, top, bottom},
           site.material_of(spec)}};
}

}  // namespace

Shape edge_shape() {
  return {
      "edge",
      "A feature of a `plate`: a `layer`, or all, is missing beyond a line, in the direction `angle_deg`.",
      {},
      {"z_mm", "angle_deg"},
      place_edge,
      Shape::Extent::plate_feature};
}

}  // namespace foucault
