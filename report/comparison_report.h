#pragma once

#include "foucault/report/page.h"
#include "foucault/signals/comparison/comparison.h"

namespace foucault::report {

/// The errors, what was fitted and corrected, and overlays, residuals and impedance planes of the curves
/// that agree worst.
Page comparison_page(const Comparison& comparison);

}  // namespace foucault::report
