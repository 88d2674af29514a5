#pragma once

#include <cstdint>
#include <string>

#include "foucault/inspection/study_plan.h"
#include "foucault/learning/core/method.h"

namespace foucault::inverse {

/// One of `train`'s methods, or a transform of theirs, on rows that need not be scans.
struct ArrayLearner {
  /// Of a transform, "kernel-pca" or "whitening".
  std::string method;
  learning::Settings settings;  ///< As given or chosen.
  learning::Row centre;         ///< Taken from each row.
  learning::Chain chain;
  double sharpness = 1;  ///< Turns the classes' scores into probabilities, if it was tuned.

  /// For each row the numbers, the classes' scores or the transformed row.
  [[nodiscard]] learning::Matrix outputs(const learning::MatrixView& rows) const;
  [[nodiscard]] learning::Matrix probabilities(const learning::MatrixView& rows) const;
  void exchange(const learning::Archive& archive);
};

struct ArrayTraining {
  std::string method = "auto";
  LearnerSettings settings;
  /// Whether cross-validation chooses among the settings' values, and the methods of "auto". Else the first
  /// of each stands.
  bool tunes = true;
  std::uint64_t seed = 0;
};

/// Without targets it fits a transform.
ArrayLearner train_on_arrays(learning::Matrix rows, const learning::Targets& targets,
                             const ArrayTraining& plan);

}  // namespace foucault::inverse
