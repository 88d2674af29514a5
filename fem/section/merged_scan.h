#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "foucault/inspection/problem/setup.h"

namespace foucault::section {

/// Moving all bodies one way is moving the probe the other, so all shifts are one longer scan.
struct MergedScan {
  std::vector<double> positions;                ///< Ascending and distinct.
  std::vector<std::vector<Eigen::Index>> rows;  ///< For each shift, where its positions stand among them.

  MergedScan(const Scan& scan, std::span<const double> shifts);
  explicit MergedScan(const Scan& scan) : MergedScan(scan, std::vector{0.0}) {}
};

}  // namespace foucault::section
