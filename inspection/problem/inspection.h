#pragma once

#include <vector>

#include "foucault/inspection/problem/setup.h"

namespace foucault {

/// One specimen under one probe with every number fixed: the problem, and nothing of how it is solved.
struct Inspection {
  Setup setup;
  std::vector<Body> defects;

  /// Whether a defect or a feature ends somewhere across the scan, so that no 2D problem describes it.
  [[nodiscard]] bool has_3d_bodies() const;
  /// Whether no 2D problem describes it, for its bodies or for its probe.
  [[nodiscard]] bool is_3d() const;
  /// Whether it is endless flat layers with nothing but upright, rectangular slots of some width.
  [[nodiscard]] bool has_only_box_slots() const;
  /// Whether twice the drive gives twice the field: no material has a magnetic law, and no coil a bias.
  [[nodiscard]] bool is_linear() const;
  bool operator==(const Inspection&) const = default;
};

/// The inspection with all its defects moved along the scan.
Inspection shifted(Inspection inspection, double distance);

}  // namespace foucault
