#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace foucault {

/// Point `index` of a Sobol sequence in the open unit cube, with Owen's scrambling by `seed`. The first n
/// points fill the cube evenly for any n, and best when n is a power of two.
std::vector<double> space_filling_point(std::size_t dimensions, std::size_t index, std::uint64_t seed);

}  // namespace foucault
