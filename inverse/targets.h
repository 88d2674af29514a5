#pragma once

#include "foucault/inspection/study_plan.h"
#include "foucault/learning/core/learner.h"
#include "foucault/signals/signals.h"

// What the cases of a training set say is to be learnt, and which of them belong together.
namespace foucault::inverse {

/// The targets of a model, in the order in which they are learnt.
struct TargetNames {
  bool position = false;
  std::vector<std::string> sizes;  ///< Every other number.
  bool label = false;
};

/// The plan's targets, checked against the cases, or by default the label, place and sizes that vary.
TargetNames choose_targets(const std::vector<CaseInfo>& cases, const TrainingPlan& plan);

/// The labels, in the order in which they first appear.
std::vector<std::string> classes_of(const std::vector<CaseInfo>& cases);

learning::Targets class_targets(const std::vector<CaseInfo>& cases, const std::vector<std::string>& classes);
learning::Targets number_targets(const std::vector<CaseInfo>& cases, const std::vector<std::string>& names);

struct Grouping {
  std::vector<int> groups;
  std::string caveat;  ///< What a score from this split does not show; may be empty.
};

/// A number for each case's group. Where each class is a single specimen, its repeats are split instead.
Grouping group_cases(const Signals& signals, bool learns_labels);

}  // namespace foucault::inverse
