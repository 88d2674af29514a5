#pragma once

#include <optional>

#include "foucault/report/page.h"
#include "foucault/study/run.h"

// A study's single test cases: the truth, and each answer beside it.
namespace foucault::study {

/// How one way of answering did on the single test cases.
struct Tally {
  std::size_t cases = 0;
  std::size_t named_right = 0;
  std::size_t of_unknown_class = 0;  ///< These cannot be named right.
  std::optional<double> mean_position_error_mm;
};

Tally learner_tally(const Study& study);
/// Of a study that has a fit.
Tally fit_tally(const Study& study);

/// What the fit was given, in a sentence or two.
std::string fit_description(const Study& study);

/// For each case a row of the truth, then one for the publication, the learner and the fit.
report::Table answer_table(const Study& study);
/// The flags and doubts of those answers.
std::vector<std::string> answer_remarks(const Study& study);
/// The fitted outlines over the true ones, if the study has a fit of cross-sections.
std::optional<report::Plot> fitted_outlines(const Study& study);

}  // namespace foucault::study
