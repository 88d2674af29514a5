#pragma once

#include "foucault/report/page.h"
#include "foucault/signals/signals.h"

namespace foucault::report {

/// The peak, time to peak, zero crossing and decay rate of the chosen cases' pulses.
Table pulse_table(const Signals& signals, const std::vector<std::size_t>& cases);

}  // namespace foucault::report
