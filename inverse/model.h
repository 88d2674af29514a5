#pragma once

#include <cstdint>

#include "foucault/inverse/answer.h"
#include "foucault/inverse/familiarity.h"
#include "foucault/inverse/sizing.h"
#include "foucault/learning/core/method.h"

namespace foucault::inverse {

/// A number that a model predicts.
struct PredictedNumber {
  std::string name;
  double lowest = 0;  ///< In training.
  double highest = 0;
  learning::ErrorBand band;

  /// From 0 to 1 over the training range.
  [[nodiscard]] double place_in_range(double value) const { return (value - lowest) / (highest - lowest); }
  void add_interval(const learning::Row& clues, Estimate& estimate) const;
  void exchange(const learning::Archive& archive);
};

/// One learner of a model, which gives either classes or numbers.
struct Estimator {
  std::string method;
  learning::Settings settings;
  learning::Chain learner;
  std::vector<std::string> classes;
  double sharpness = 1;  ///< Turns the classes' scores into probabilities.
  std::vector<PredictedNumber> numbers;

  [[nodiscard]] bool is_locator() const { return numbers.size() == 1 && numbers[0].name == position_target; }
  /// Makes the numbers' ranges hold these rows of values.
  void widen_ranges(const Matrix& values);
  [[nodiscard]] Matrix outputs_of(const Matrix& rows) const;
  /// Adds what one row of the learner's outputs says to an answer, as yet without intervals.
  void explain(const learning::Row& outputs, Answer& answer) const;
  void exchange(const learning::Archive& archive);
};

/// Signals in, defect out. A locator, if there is one, comes first among the estimators, and the later ones
/// are told the x that it found.
struct Model {
  ModelInputs inputs;
  std::vector<Estimator> estimators;
  std::vector<SizingLine> sizing;
  Familiarity familiarity;
  std::string trained_on;  ///< "simulated", "measured" or "unknown".
  std::string seed;

  /// One answer for each case. Signals that it cannot use are an InputError that names the difference.
  [[nodiscard]] std::vector<Answer> infer(Signals signals) const;
  /// The answers for rows of inputs, without names, intervals and sizes from peaks.
  [[nodiscard]] std::vector<Answer> estimate(Matrix rows) const;
  /// What tells how large an answer's errors may be: the signal's strength, the class, and the numbers.
  [[nodiscard]] learning::Row error_clues(const Answer& answer) const;

  [[nodiscard]] bool locates() const { return estimators.front().is_locator(); }
  /// The least that any of its estimators takes out of a scan.
  [[nodiscard]] learning::ScanView::Baseline baseline() const;
  [[nodiscard]] bool ignores_offsets() const { return baseline() != learning::ScanView::Baseline::none; }
  void exchange(const learning::Archive& archive);
};

}  // namespace foucault::inverse
