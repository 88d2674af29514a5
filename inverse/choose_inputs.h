#pragma once

#include "foucault/inverse/inputs.h"

namespace foucault::inverse {

/// Cuts training signals down to the readings that the plan asks for, and describes those. Every case must
/// have every reading.
ModelInputs choose_inputs(Signals& signals, const TrainingPlan& plan);

}  // namespace foucault::inverse
