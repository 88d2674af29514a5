#pragma once

#include "foucault/inverse/inputs.h"
#include "foucault/learning/core/learner_entry.h"

namespace foucault::inverse {

using learning::Task;

/// The methods that the plan allows for a task, simplest first, each with the settings to try.
std::vector<learning::Method> methods_for(const TrainingPlan& plan, const ModelInputs& inputs, Task task,
                                          std::uint64_t seed);

/// A setting's value as the user would write it: a word or a number.
std::string setting_text(const std::string& name, double value);

}  // namespace foucault::inverse
