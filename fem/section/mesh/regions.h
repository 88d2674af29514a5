#pragma once

#include "foucault/fem/section/mesh/mesh.h"

namespace foucault::section {

/// Groups the triangles into regions, and finds each one's layer, bodies and island.
void find_regions(const Problem& problem, CoarseMesh& mesh);

/// The same cells, with the sound specimen's materials in those of the defects.
Mesh without_defects(Mesh mesh, const Problem& problem);

double inradius(const CoarseMesh& mesh, const CoarseMesh::Triangle& triangle);
Point incentre(const CoarseMesh& mesh, const CoarseMesh::Triangle& triangle);

}  // namespace foucault::section
