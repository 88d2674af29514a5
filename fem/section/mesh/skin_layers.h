#pragma once

#include "foucault/fem/section/mesh/patches.h"

namespace foucault::section {

/// Cuts thin layers of cells along every face of a conductor, so that a skin costs the same however thin.
void cut_skin_layers(const Problem& problem, const MeshPlan& plan, Mesh& mesh, std::vector<Patch>& patches);

}  // namespace foucault::section
