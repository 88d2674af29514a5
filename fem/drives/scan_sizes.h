#pragma once

#include "foucault/fem/core/solver.h"
#include "foucault/support/dense/products.h"

namespace foucault::drives {

/// A response's base or delta, with a row for each frequency or time.
ComplexRows rows_of(const std::vector<Complex>& readings, std::size_t rows);

/// Each entry becomes the largest along its scan: its row, and its coil or sensor.
RealRows scan_peaks(const Setup& setup, RealRows sizes);

/// The largest of amounts over sizes, where 0 / 0 is 0 and what is no number is infinite.
double worst_ratio(const RealRows& amounts, const RealRows& sizes);

/// What an error of the base counts against: the base itself, or how much any features make it vary along
/// the scan.
RealRows base_sizes(const Setup& setup, const ComplexRows& base, const RealRows& own_sizes);

}  // namespace foucault::drives
