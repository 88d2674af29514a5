#pragma once

#include "foucault/inspection/study_plan.h"
#include "foucault/inverse/answer.h"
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

/// The plan's targets, checked against the cases before their repeats, or by default the label, place and
/// sizes that vary.
TargetNames choose_targets(const std::vector<CaseInfo>& cases, const TrainingPlan& plan);

/// Whether a number is one of the sizes that a simulation gives of a defect.
bool is_defect_size(const std::string& name);

/// Refuses a line for the depth_mm of buried defects.
void check_sizing(const SizingPlan& plan, const std::vector<CaseInfo>& cases);

/// The values that a number can take in any specimen like the training set's.
struct Possible {
  double least = -infinity;
  double most = infinity;

  [[nodiscard]] bool excludes(const Estimate& estimate) const {
    return estimate.high < least || estimate.low > most;
  }
  /// The estimate and its interval, moved together until the estimate is possible, and then cut.
  [[nodiscard]] Estimate held(Estimate estimate) const;
  void exchange(const learning::Archive& archive);
};

/// No size is negative, and none that runs into the metal exceeds the wall.
Possible possible_values(const std::vector<CaseInfo>& cases, const std::string& name);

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
