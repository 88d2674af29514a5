#pragma once

#include "foucault/fem/nonlinear/scan/station.h"

namespace foucault::nonlinear {

struct ScanResult {
  /// For each layout and position: what the defects add, or all that is read if there are none.
  std::vector<std::vector<ComplexRows>> signals;
  double error = 0;
  std::size_t unknowns = 0;
  bool is_small_signal = false;
};

/// Holds the first layout's scan to the tolerance. The others are nearby. Where the task allows a small
/// signal that is tried first, and kept if the full problem agrees with it at the scan's peaks.
ScanResult solve_scan(Task task, std::span<const Layout> layouts, std::span<const double> positions,
                      Workspaces& workspaces);

}  // namespace foucault::nonlinear
