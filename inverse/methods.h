#pragma once

#include "foucault/inverse/inputs.h"
#include "foucault/learning/core/learner_entry.h"

namespace foucault::inverse {

using learning::Task;

/// The values that the plan gives for a knob; none if it leaves that to the method.
std::vector<double> given_values(const TrainingPlan& plan, const std::string& name);

/// The methods that the plan allows for a task, simplest first, each with the settings to try.
std::vector<learning::Method> methods_for(const TrainingPlan& plan, const ModelInputs& inputs, Task task,
                                          std::uint64_t seed);

/// A setting's value as the user would write it: a word or a number.
std::string setting_text(const std::string& name, double value);

}  // namespace foucault::inverse
