#pragma once

#include <map>
#include <span>
#include <vector>

#include "foucault/fem/plate/scan/refinement.h"

namespace foucault::plate {

/// All of a case's slots at one frequency. Those that barely feel each other are solved apart and added up,
/// which is far cheaper than one grid for all, and lets them lie at any angles.
class SlotGroups {
 public:
  using Result = Refinement::Result;

  /// The problem has one frequency. `base` holds its sound readings.
  SlotGroups(Problem problem, std::span<const Complex> base, double tolerance, Lights& lights);

  /// One result for each shift of the slots along x.
  std::vector<Result> solve(std::span<const double> shifts);
  /// The result in place, then one for each of `nearby`, with the same groups on stretched grids.
  std::vector<Result> solve_nearby(std::span<const Problem> nearby);

 private:
  using Group = std::vector<std::size_t>;  ///< Slots, in the case's order.
  struct Grouping {
    std::vector<Group> groups;
    double neglected = 0;  ///< The coupling between the groups, over the peak.
  };
  struct Solved {
    Refinement refinement;
    std::vector<Result> results;
  };

  Solved& solved(const Group& group, std::span<const double> shifts);
  Grouping grouping(std::span<const double> shifts, std::size_t shift);
  Result sum(const Grouping& grouping, std::span<const double> shifts, std::size_t shift);

  Problem problem_;
  std::vector<Complex> base_;
  double tolerance_;
  Lights& lights_;
  std::map<Group, Solved> solved_;
};

}  // namespace foucault::plate
