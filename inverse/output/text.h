#pragma once

#include "foucault/inverse/training.h"

// Results in words, for a terminal or a report.
namespace foucault::inverse {

/// Such as "1.20 ± 0.15", to the second digit of the half-width. A lopsided interval shows both its ends.
std::string interval_text(const Estimate& estimate);
/// Such as "x_mm" or "depth_mm, width_mm" or "label".
std::string targets_text(const Estimator& estimator);
/// Such as "baseline = offset, shrinkage = 0.3".
std::string settings_text(const learning::Settings& settings);

/// One line for each score, indented.
std::string scores_text(const Scores& scores);
/// The methods chosen, their scores, the sizing lines and the notes.
std::string training_text(const Training& training);
/// One line for each answer, in columns.
std::string answers_text(const std::vector<Answer>& answers);
/// The same for a sweep, with a line for each of its scans in which nothing was found.
std::string sweep_text(const std::vector<Answer>& found, const std::vector<CaseInfo>& scans);

}  // namespace foucault::inverse
