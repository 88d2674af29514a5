#pragma once

#include <vector>

#include "foucault/inspection/problem/setup.h"
#include "foucault/support/numbers.h"

namespace foucault::plate {

/// The readings over sound flat layers, by Dodd and Deeds' integrals, over (frequency, channel).
std::vector<Complex> sound_readings(const Setup& setup);

}  // namespace foucault::plate
