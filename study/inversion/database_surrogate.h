#pragma once

#include <memory>

#include "foucault/inverse/fit/surrogate.h"
#include "foucault/study/inversion/solver_model.h"

namespace foucault {

/// A surrogate for the model, from those of the database's cases that the model
/// could have given: the same set-up and shape, with numbers within its ranges.
std::unique_ptr<fit::Surrogate> surrogate_from(const Signals& database, const SolverModel& model);

}  // namespace foucault
