#pragma once

#include "foucault/inspection/reading/scenario_spec.h"

// From the probe's keys to a Probe. Whatever does not fit is a KeyError.

namespace foucault {

/// Which keys go with which geometry, whatever their values.
void check_probe_keys(const SetupSpec& setup);

/// Gives a set-up that has its layers a probe, whose parts must clear them and each other.
void add_probe(const ProbeSpec& spec, const Values& values, Setup& setup);

/// The currents and sums of [[probe.channel]], for a probe with its coils and sensors.
std::vector<TimeSlot> make_slots(const ProbeSpec& spec, const Setup& setup);

}  // namespace foucault
