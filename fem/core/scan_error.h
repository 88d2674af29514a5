#pragma once

#include <span>

#include "foucault/fem/core/solver.h"

namespace foucault {

/// The number of a channel's scan. The components of a sensor share one.
std::size_t scan_of(const Probe& probe, const Channel& channel);

/// What `tolerance` bounds: the largest difference between `delta` and the reference's along a scan (one
/// frequency and one coil or sensor), over the reference's peak; the worst scan counts. A peak below
/// `faintest_signal` of the base reading counts as that much.
double scan_error(const Setup& setup, std::span<const Complex> delta, const Response& reference);

/// What scan_error() is for a specimen with features, whose signal is in the reference's base reading.
double error_beside_features(const Setup& setup, std::span<const Complex> delta, const Response& reference);

/// The same for what features add to the base reading, given as `delta`: over its variation along the scan,
/// its largest distance from its mean. A variation below `flattest_signal` of its peak counts as that much,
/// and at a single position the peak counts.
double feature_error(const Setup& setup, std::span<const Complex> delta, const Response& reference);

/// A scan that stays over a tube sheet hardly varies, and the last digits of a constant are of no use.
inline constexpr double flattest_signal = 0.03;

/// No instrument resolves a smaller part of a reading, and such a signal has no digits to get right.
inline constexpr double faintest_signal = 1e-10;
/// In its place beside features. A window in iron leaves rounding errors of 1e-12 of its own signal.
inline constexpr double faintest_beside_features = 1e-7;

}  // namespace foucault
