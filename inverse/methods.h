#pragma once

#include "foucault/inverse/inputs.h"
#include "foucault/learning/core/method.h"

namespace foucault::inverse {

/// One thing to learn.
struct Task {
  bool is_of_classes = false;
  bool knows_position = false;  ///< The last column of the inputs holds the located x.
  Index examples = 0;
  bool is_locating = false;
};

/// The methods that the plan allows for a task, simplest first, each with the settings to try.
std::vector<learning::Method> methods_for(const TrainingPlan& plan, const ModelInputs& inputs,
                                          const Task& task, std::uint64_t seed);

/// A setting's value as the user would write it: a word or a number.
std::string setting_text(const std::string& name, double value);

}  // namespace foucault::inverse
