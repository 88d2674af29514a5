#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "foucault/inspection/scenario.h"

namespace foucault {

/// Cases that differ only by a shift along x, and so share their factorisations.
struct WorkUnit {
  std::vector<std::size_t> cases;
  std::vector<double> shifts;
};

/// Deals out the units that hold the cases from `first` up to `last`, and maybe some more. Which cases
/// share a unit depends on the scenario alone, so no split of the work changes a result.
class WorkUnits {
 public:
  WorkUnits(Scenario scenario, std::size_t first, std::size_t last);

  /// One with no cases after the last.
  WorkUnit next();

 private:
  void plan_window();

  Scenario scenario_;
  std::size_t window_start_;
  std::size_t last_;
  std::deque<WorkUnit> planned_;
};

}  // namespace foucault
