#pragma once

#include <boost/container/small_vector.hpp>
#include <vector>

#include "foucault/fem/section/mesh/mesh.h"

namespace foucault::section {

/// A convex piece of a coarse triangle. Refinement cuts these and leaves the diagonals for last, since
/// each later cut through a diagonal would double the cells.
struct Patch {  // NOLINT(bugprone-exception-escape): moving a small_vector never allocates
  boost::container::small_vector<int, 8> vertices;
  int parent = 0;
};

/// The coarse triangles, with each pair that makes a thin quadrilateral joined.
std::vector<Patch> coarse_patches(const CoarseMesh& coarse);

/// Adds the vertex and returns its number.
int add_cut(Mesh& mesh, const Mesh::Cut& cut);

/// Adds the patch's triangles, chosen so that their widest angle is least: only that harms accuracy.
void add_cells(const Patch& patch, Mesh& mesh);

}  // namespace foucault::section
