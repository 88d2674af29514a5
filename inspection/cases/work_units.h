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

/// Sorts the cases from `first` up to `last` into units.
std::deque<WorkUnit> group_shifted_cases(const Scenario& scenario, std::size_t first, std::size_t last);

/// Deals out the units that hold the cases from `first` up to `last`, and maybe some more. Which cases
/// share a unit depends on the scenario alone, so no split of the work changes a result.
class WorkUnits {
 public:
  /// Shifted copies are looked for among this many consecutive cases, which bounds the memory.
  static constexpr std::size_t window = 4096;

  WorkUnits(Scenario scenario, std::size_t first, std::size_t last);

  /// One with no cases after the last.
  WorkUnit next();

 private:
  Scenario scenario_;
  std::size_t window_start_;
  std::size_t last_;
  std::deque<WorkUnit> planned_;
};

}  // namespace foucault
