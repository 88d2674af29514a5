#pragma once

#include <complex>
#include <limits>
#include <numbers>

namespace foucault {

/// A peak phasor with the time factor exp(+jωt).
using Complex = std::complex<double>;

inline constexpr double pi = std::numbers::pi;
inline constexpr double mu0 = 4e-7 * pi;
inline constexpr double millimetre = 1e-3;
inline constexpr double degree = pi / 180;
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline constexpr double angular_frequency(double frequency_hz) { return 2 * pi * frequency_hz; }

}  // namespace foucault
