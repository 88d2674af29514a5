#pragma once

#include <span>

#include "foucault/fem/core/solver.h"

namespace foucault {

/// What `tolerance` bounds: the largest difference between `delta` and the reference's along a scan (one
/// frequency and one coil or sensor), over the reference's peak; the worst scan counts. A peak below
/// `faintest_signal` of the base reading counts as that much.
double scan_error(const Setup& setup, std::span<const Complex> delta, const Response& reference);

/// No instrument resolves a smaller part of a reading, and such a signal has no digits to get right.
inline constexpr double faintest_signal = 1e-10;

}  // namespace foucault
