#pragma once

#include <cmath>

namespace foucault {

/// Instruments write ±9.9E37 for an overload, and 9.91E37 for no number.
inline bool is_overload_code(double value) { return std::abs(value) >= 9e37; }

}  // namespace foucault
