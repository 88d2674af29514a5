#pragma once

#include <memory>

#include "foucault/fem/core/solver.h"

namespace foucault {

/// Lets any solver take arrays and bridges.
///
/// An array's elements are alike, so its time slots are one small probe at more positions, and share all of
/// one solve. Slots with drives of several kinds go to the solver whole where `takes_slots` allows it, and
/// else kind by kind.
std::unique_ptr<Solver> with_time_slots(std::unique_ptr<Solver> solver,
                                        bool (*takes_slots)(const Inspection&));

}  // namespace foucault
