#pragma once

#include "foucault/inspection/measurement_effects.h"
#include "foucault/signals/signals.h"

// Which errors training allows for when the user states none.
namespace foucault::inverse {

/// Whether a case was computed and not read. One that does not say is so if its scans hold no noise.
bool is_computed(const Signals& signals, std::size_t case_index);

/// The stated bench. `auto` becomes `careful` if any case was computed, and else stays.
Bench bench_for(const Signals& signals, const MeasurementEffects& stated);

/// The stated effects, and a careful bench's in place of those that are left at 0.
MeasurementEffects on_careful_bench(const Signals& signals, MeasurementEffects stated);

/// How often each of so many scans is drawn anew, so that a learner sees enough of the errors.
std::size_t careful_draws(std::size_t scans, std::size_t specimens, std::size_t values_per_scan);

}  // namespace foucault::inverse
