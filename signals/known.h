#pragma once

#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault {

/// Stands in signals where there is no reading.
inline constexpr Complex not_read{not_a_number, not_a_number};

inline bool is_known(Complex value) { return !std::isunordered(value.real(), value.imag()); }

}  // namespace foucault
