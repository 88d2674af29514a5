#include "foucault/fem/solid/lighting.h"

#include "foucault/fem/plate/incident/receivers.h"

namespace foucault::solid {

LitScene Lighting::lit(Scene scene) {
  DepthRange all;
  for (const Piece& piece : scene.pieces) all.enclose(piece.range);
  std::shared_ptr<IncidentField> field;
  if (scene.setup.specimen.has_z())
    field = std::make_shared<plate::Receivers>(scene.setup, scene.frequency, 0, all.top, windings_);
  else
    field = bobbins_.field(scene.setup, scene.frequency, all.top);
  return {std::move(scene), std::move(field)};
}

}  // namespace foucault::solid
