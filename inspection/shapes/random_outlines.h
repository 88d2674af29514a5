#pragma once

#include <vector>

#include "foucault/inspection/problem/body.h"
#include "foucault/support/random.h"

// Random outlines in any unit, to be stretched to their size.
namespace foucault {

/// One corner in each sector round a point, which makes it simple by construction.
CrossSection random_polygon(std::size_t corners, Random& random);

/// Half of them have three to eight corners, and the others are rounded or lobed.
CrossSection random_void(Random& random);

/// Depths at evenly spaced points, the greatest being 1: up to three lobes that have grown together, each
/// from pointed to flat. Only those at the ends are 0.
std::vector<double> random_profile(std::size_t points, Random& random);

}  // namespace foucault
