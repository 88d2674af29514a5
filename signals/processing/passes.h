#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace foucault {

/// Parts the readings along one line into its repeated scans. `places` are indices into the rising
/// `positions`, in the order in which they were read; the answer is each reading's repeat, from 0.
///
/// A probe that rests, dithers or backs up stays in its scan. A repeat starts once it has gone back over half
/// the line, and reads its places again. Where it never moves, or the rows are in no order, a place's n-th
/// reading is of the n-th repeat.
std::vector<std::uint32_t> repeats_along_line(std::span<const std::uint32_t> places,
                                              std::span<const double> positions);

}  // namespace foucault
