#pragma once

#include <optional>

#include "foucault/inverse/answer.h"
#include "foucault/signals/signals.h"

namespace foucault::inverse {

struct ClassScore {
  std::vector<std::string> classes;
  std::vector<double> confusion;  ///< Counts, row by row: the true class, then the class given.
  std::size_t count = 0;
  double accuracy = 0;
  double mean_confidence = 0;
};

struct NumberScore {
  std::string name;
  std::vector<double> truths;
  std::vector<double> estimates;
  double mean_error = 0;  ///< Absolute.
  double rms_error = 0;
  double coverage = 0;  ///< The share of true values within their intervals.
  double mean_interval_width = 0;
};

/// How answers compare with what is known of their cases.
struct Scores {
  std::optional<ClassScore> classes;
  std::vector<NumberScore> numbers;

  [[nodiscard]] const NumberScore* find(const std::string& name) const;
};

/// `answers[i]` is for `cases[i]`. Only cases of the `known_classes` count towards the accuracy.
Scores score(const std::vector<Answer>& answers, const std::vector<CaseInfo>& cases,
             const std::vector<std::string>& known_classes);

}  // namespace foucault::inverse
