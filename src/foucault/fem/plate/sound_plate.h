#pragma once

#include <vector>

#include "foucault/inspection/setup.h"
#include "foucault/support/numbers.h"

namespace foucault::plate {

/// The readings over sound flat layers, by Dodd and Deeds' integrals, over (frequency, channel).
std::vector<Complex> sound_readings(const Setup& setup);

/// A channel's reading per unit of its flux linkage or, for a sensor, of its flux density.
Complex reading_per_flux(const Probe& probe, const Channel& channel, double frequency_hz);

}  // namespace foucault::plate
