#pragma once

#include <cstdint>
#include <functional>

#include "foucault/inspection/measurement_effects.h"
#include "foucault/signals/signals.h"

namespace foucault::inverse {

/// The signals as a bench would have measured them; simulated ones, unless the effects say otherwise, as a
/// careful one would. Each training case gives `repeats` scans of one group, and each test case one.
Signals with_effects(Signals signals, const MeasurementEffects& stated, std::uint64_t seed);

/// Visits each effect's size under its key, such as "gain" or "probe.size".
void for_each_size(MeasurementEffects& effects,
                   const std::function<void(const std::string&, double&)>& visit);

/// The effects in words, such as "noise_ohm = 0.002, gain = 0.01"; empty if there are none.
std::string describe(MeasurementEffects effects);

}  // namespace foucault::inverse
