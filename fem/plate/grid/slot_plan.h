#pragma once

#include <cstddef>

#include "foucault/fem/plate/grid/slot_grid.h"

namespace foucault::plate {

/// A discretisation of the slots. Each level has about a third of the error of the one before.
struct SlotPlan {
  SlotLayout layout;
  GridRecipe recipe;
};

SlotPlan plan_slots(const Problem& problem, const Frequency& frequency, int level);

/// About how large the plan's systems are, before anything is built.
struct SlotCost {
  double unknowns = 0;
  double bytes = 0;
};
SlotCost cost_of(const SlotPlan& plan);

}  // namespace foucault::plate
