#pragma once

#include <array>
#include <utility>
#include <vector>

#include "foucault/support/numbers.h"

namespace foucault {

/// The anticlockwise triangles, by CGAL, whose sides include the constraints. Those must not cross.
std::vector<std::array<int, 3>> constrained_delaunay(const std::vector<Complex>& points,
                                                     const std::vector<std::pair<int, int>>& constraints);

}  // namespace foucault
