#pragma once

#include "foucault/inverse/model.h"
#include "foucault/inverse/scores.h"
#include "foucault/learning/selection/search.h"
#include "foucault/support/progress.h"

namespace foucault::inverse {

/// How one of a model's estimators came about.
struct EstimatorSummary {
  std::vector<learning::Trial> trials;  ///< The methods that were tried.
  std::string scheme;                   ///< How it was validated.
  double fit_seconds = 0;
};

struct Training {
  Model model;
  std::size_t case_count = 0;  ///< With the stated repeats.
  std::size_t draws = 1;       ///< How often each was drawn anew, with other errors of the bench.
  std::vector<EstimatorSummary> summaries;  ///< One for each of the model's estimators.
  Scores validation;                        ///< On cases that were held out of training and tuning.
  std::vector<SizingFit> sizing_fits;
  std::vector<std::string> notes;  ///< What a reader of the scores must know.

  /// The final fits alone, without the search and the validation.
  [[nodiscard]] double fit_seconds() const;
  /// The classifier's method, or else the last estimator's.
  [[nodiscard]] const std::string& method() const { return model.estimators.back().method; }
};

/// Adds the plan's measurement effects, by default to simulated cases those of a careful bench. Then it
/// chooses method and settings, validates and trains. Test cases take no part.
Training train(Signals signals, const TrainingPlan& plan, std::uint64_t seed = 0,
               const Progress& progress = {});

/// Teaches a model of ELMs more cases. Its features stay as they are, and the result equals training on all
/// cases at once with those features. The scores are those of the model before it saw the new cases.
Training update(Model model, Signals signals);

/// The model's classes; none if it has no classifier.
const std::vector<std::string>& classes_of(const Model& model);

}  // namespace foucault::inverse
