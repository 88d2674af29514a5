#pragma once

#include <array>
#include <vector>

#include "foucault/fem/solid/mesh/outline.h"

namespace foucault::solid {

/// Three points of an outline, anticlockwise.
using Triangle = std::array<int, 3>;

/// Divides the outline's lines, adds free points to it, and returns triangles of the wanted size that follow
/// it.
std::vector<Triangle> triangulate(Outline& outline, const Sizes& sizes);

/// The fraction of a straight way at which as many cells of the wanted size lie before as behind.
double even_split(Point from, Point to, const Sizes& sizes);

}  // namespace foucault::solid
