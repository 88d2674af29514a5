#pragma once

#include <optional>
#include <string>
#include <vector>

#include "foucault/inspection/scenario.h"
#include "foucault/inverse/answer.h"
#include "foucault/inverse/outline/outline_fit.h"
#include "foucault/signals/signals.h"

namespace foucault::study {

struct Study;

/// The best candidate's fit to one test case.
struct FittedTest {
  std::string label;  ///< Empty if no candidate could be fitted.
  double support = 0;
  std::vector<inverse::Estimate> numbers;  ///< Named as the cases' own numbers are, such as "x_mm".
  std::vector<std::string> doubts;
  Inspection inspection;
  std::optional<outline::Outline>
      outline;  ///< Of the best free candidate. The rest is of a named one, if any.
};

/// What the model fit makes of a study's single test cases.
struct FittedTests {
  std::vector<FittedTest> cases;     ///< In the order of `Study::single_tests`.
  std::vector<std::string> classes;  ///< The candidates' labels.
  double noise_of_peak = 0;
  double seconds = 0;
};

/// The signals at those of their channels and frequencies that the study's model takes.
Signals readings_of_model(const Study& study, const Signals& signals);

/// Fits the cases of the scenario's [fit], if it has any, to the channels and frequencies that the study's
/// model takes. `signals` are the simulated ones, without measurement effects.
std::optional<FittedTests> fit_single_tests(const Study& study, const Signals& signals,
                                            const Progress& progress);

}  // namespace foucault::study
