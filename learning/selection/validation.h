#pragma once

#include "foucault/learning/selection/search.h"
#include "foucault/support/progress.h"

namespace foucault::learning {

/// A trained learner, and its answers on examples that neither its training nor its tuning saw.
struct ValidatedLearner {
  Chain learner;
  Choice choice;
  Indices held_out;
  Matrix held_out_outputs;  ///< One row for each of `held_out`.
  std::string scheme;       ///< How they were held out, in words.
  double fit_seconds = 0;   ///< Of the learner's own fit, without the search and the validation.
};

struct ValidationOptions {
  std::uint64_t seed = 0;
  /// What the examples look like when they are held out, if an earlier learner supplies some of their inputs.
  const Matrix* held_out_inputs = nullptr;
  std::string stage = "training";
  Progress progress;
};

/// Chooses, validates and trains. A small set gets nested cross-validation. Of a large one, a sample of one
/// part chooses the settings and another part validates them. The targets must hold two groups or more.
ValidatedLearner train_validated(const std::vector<Method>& methods, const Matrix& inputs,
                                 const Targets& targets, const ValidationOptions& options);

}  // namespace foucault::learning
