#pragma once

#include <span>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/support/progress.h"

namespace foucault {

/// A scan's values at `wanted_x`, by a cubic spline through its finite points, which may be in any order.
/// A point that was read is returned exactly; one outside the scan is NaN: nothing is extrapolated.
std::vector<Complex> interpolate(std::span<const double> x, std::span<const Complex> values,
                                 std::span<const double> wanted_x);

/// The signals at other positions, each scan by `interpolate`, which also bridges a case's unread points.
/// A raster is interpolated along x, then along z; a line lies at z = 0.
Signals resample(const Signals& signals, const std::vector<double>& x_mm,
                 const std::vector<double>& z_mm = {});

/// Each line of the signals at the rising positions `grid`. A gap of over three times the steps around it may
/// hide a defect, so it stays unread, with a warning.
Signals resample_on_grid(const Signals& signals, const std::vector<double>& grid,
                         const Progress& progress = {});

}  // namespace foucault
