#pragma once

#include "foucault/fem/section/mesh/mesh.h"

namespace foucault::section {

/// The mesh of `centre` with its points moved to fit a problem whose numbers differ slightly. Having the
/// same cells, the two share their discretisation error, which a difference of their signals then cancels.
Mesh morph(Mesh mesh, const Problem& centre, const Problem& nearby);

}  // namespace foucault::section
