#pragma once

#include "foucault/fem/section/mesh/patches.h"

namespace foucault::section {

/// Cuts ever smaller rings of cells round each corner, as many as its singularity and the skin depth need.
void cut_corner_rings(const Problem& problem, const MeshPlan& plan, Mesh& mesh, std::vector<Patch>& patches);

}  // namespace foucault::section
