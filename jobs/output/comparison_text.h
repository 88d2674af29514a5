#pragma once

#include <string>

#include "foucault/signals/comparison/comparison.h"

namespace foucault::jobs {

/// {rms_of_peak, peak_error, phase_error_deg, fitted, curves, …}
std::string comparison_json(const Comparison& comparison);
/// The same for a terminal.
std::string comparison_text(const Comparison& comparison);

}  // namespace foucault::jobs
