#pragma once

#include "foucault/fem/section/system/fe_space.h"

namespace foucault::section {

/// The cells within the near rings that are large enough to see.
std::vector<std::size_t> visible_cells(const Mesh& mesh, const MeshPlan& plan);

/// Adds the small triangles between a cell's nodes, whose samples start at `first`.
void add_node_triangles(const ReferenceTriangle& reference, int order, std::size_t first,
                        std::vector<std::size_t>& cells);

}  // namespace foucault::section
