#pragma once

#include <cstdint>

#include "foucault/inverse/answer.h"
#include "foucault/inverse/checks/clarity.h"
#include "foucault/inverse/checks/familiarity.h"
#include "foucault/inverse/shrinkage.h"
#include "foucault/inverse/sizing.h"
#include "foucault/learning/core/method.h"

namespace foucault::inverse {

/// A number that a model predicts.
struct PredictedNumber {
  std::string name;
  double lowest = 0;  ///< In training.
  double highest = 0;
  learning::ErrorBand band;
  Possible possible;
  Shrinkage shrinkage;
  double relative_error = 0;  ///< A standard deviation that no simulated scan shows.

  [[nodiscard]] double middle() const { return (lowest + highest) / 2; }
  /// From 0 to 1 over the training range.
  [[nodiscard]] double place_in_range(double value) const { return (value - lowest) / (highest - lowest); }
  /// With the truths that lie, or whose usual estimates lie, within `half_width` of it; possible or not.
  [[nodiscard]] Estimate with_interval(double value, double half_width) const;
  void exchange(const learning::Archive& archive);
};

/// One learner of a model, which gives either classes or numbers.
struct Estimator {
  std::string method;
  learning::Settings settings;
  learning::Chain learner;
  std::vector<std::string> classes;
  double sharpness = 1;  ///< Turns the classes' scores into probabilities.
  /// By so much another class must outscore `sound`, where a scan does not stand clear of the noise.
  double sound_margin = 0;
  std::vector<PredictedNumber> numbers;

  [[nodiscard]] bool is_locator() const { return numbers.size() == 1 && numbers[0].name == position_target; }
  /// Makes the numbers' ranges hold these rows of values.
  void widen_ranges(const Matrix& values);
  [[nodiscard]] Matrix outputs_of(const Matrix& rows) const;
  /// The place of `sound` among the classes.
  [[nodiscard]] std::optional<Index> sound_class() const;
  /// Adds what one row of the learner's outputs says to an answer, as yet without intervals.
  void explain(const learning::Row& outputs, Answer& answer) const;
  void exchange(const learning::Archive& archive);
};

/// Which errors of a real bench a model allows for.
enum class Allowance {
  its_scans,  ///< Those in its training scans, which were measured or do not say.
  careful_bench,
  ideal_bench,  ///< None but those stated, on simulations.
  unrecorded    ///< It was trained on simulations before models allowed for any.
};

/// Signals in, defect out. A locator, if there is one, comes first among the estimators, and the later ones
/// are told the x that it found.
struct Model {
  ModelInputs inputs;
  std::vector<Estimator> estimators;
  std::vector<SizingLine> sizing;
  Familiarity familiarity;
  Exemplars exemplars;
  Clarity clarity;
  Allowance allowance = Allowance::its_scans;
  bool minds_gaps = true;      ///< Whether missing readings widen its intervals.
  MeasurementEffects effects;  ///< Those of its training.
  std::string trained_on;      ///< "simulated", "measured" or "unknown".
  std::string seed;

  /// One answer for each case. Signals that it cannot use are an InputError that names the difference.
  [[nodiscard]] std::vector<Answer> infer(Signals signals) const;
  /// The answers for rows of inputs, without names, intervals and sizes from peaks.
  [[nodiscard]] std::vector<Answer> estimate(Matrix rows) const;
  /// What tells how large an answer's errors may be: the signal's strength, the class, and the numbers.
  [[nodiscard]] learning::Row error_clues(const Answer& answer) const;

  /// What the user must know of all answers for these signals; mostly nothing.
  [[nodiscard]] std::string caveat_for(const Signals& signals) const;

  [[nodiscard]] bool locates() const { return estimators.front().is_locator(); }
  /// The least that any of its estimators takes out of a scan.
  [[nodiscard]] learning::ScanView::Baseline baseline() const;
  [[nodiscard]] bool ignores_offsets() const { return baseline() != learning::ScanView::Baseline::none; }
  void exchange(const learning::Archive& archive);
};

void exchange_effects(const learning::Archive& archive, MeasurementEffects& effects);

}  // namespace foucault::inverse
