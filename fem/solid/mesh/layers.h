#pragma once

#include "foucault/fem/solid/mesh/plan_mesh.h"

namespace foucault::solid {

/// Cuts ever thinner layers along the walls and rings round the corners, each down to its `finest`. With that
/// geometric grading a skin or a singular edge costs a few cells, however sharp it is.
void cut_layers(PlanMesh& mesh, const std::vector<Outline::Corner>& corners, const Scene& scene,
                const Resolution& resolution);

}  // namespace foucault::solid
