#pragma once

#include <cstdint>

#include "foucault/inspection/study_plan.h"
#include "foucault/signals/signals.h"

namespace foucault::inverse {

/// The signals as a bench would have measured them. Each training case gives `repeats` scans of one group,
/// and each test case one.
Signals with_effects(Signals signals, const MeasurementEffects& effects, std::uint64_t seed);

/// The effects in words, such as "noise_ohm = 0.002, gain = 0.01"; empty if there are none.
std::string describe(MeasurementEffects effects);

}  // namespace foucault::inverse
