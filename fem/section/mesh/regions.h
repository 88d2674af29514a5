#pragma once

#include "foucault/fem/section/mesh/coarse_mesh.h"

namespace foucault::section {

/// Groups the triangles into regions, and finds each one's layer, defect and island.
void find_regions(const Problem& problem, CoarseMesh& mesh);

double inradius(const CoarseMesh& mesh, const CoarseMesh::Triangle& triangle);
Point incentre(const CoarseMesh& mesh, const CoarseMesh::Triangle& triangle);

}  // namespace foucault::section
