#pragma once

#include <filesystem>

#include "foucault/inspection/scenario.h"
#include "foucault/inverse/training.h"
#include "foucault/study/fitted_tests.h"

namespace foucault::study {

/// Test cases that are scored together: those of one [[case]] table, or all the single ones.
struct TestSet {
  std::string name;
  std::vector<std::size_t> cases;  ///< Their places among the study's tests.
  inverse::Scores scores;
};

/// Another way to train, and how it did.
struct Variant {
  std::string name;
  std::size_t comparison = 0;  ///< Its place among the plan's comparisons.
  TrainingPlan plan;
  double training_share = 1;
  inverse::Training training;
  inverse::Scores test_scores;
};

/// All that a study found.
struct Study {
  Scenario scenario;
  Signals known;  ///< The training cases, with the measurement effects.
  Signals tests;  ///< Likewise the test cases, which took no part in training or tuning.
  inverse::Training training;
  inverse::Scores known_scores;  ///< Of the finished model on its own training cases.
  std::vector<inverse::Answer> test_answers;
  std::vector<TestSet> test_sets;
  std::vector<Variant> variants;
  std::optional<FittedTests> fitted;
  bool reused_signals = false;
  double simulation_seconds = 0;
  double learning_seconds = 0;

  /// The single test cases, or null if there are none.
  [[nodiscard]] const TestSet* single_tests() const;
  /// The scan's mean step in mm.
  [[nodiscard]] double pitch_mm() const;
};

/// Simulates, trains and tests as the scenario's [study] says. Leaves signals.h5, model.h5, summary.json,
/// report.html and resolved-scenario.toml in the folder. A signals.h5 there of the same cases is used again.
/// However it ends, the files there are of one run. `force` replaces those that `protect_original` would
/// keep.
Study run_study(const Scenario& scenario, const std::filesystem::path& folder, const Progress& progress = {},
                bool force = false);

}  // namespace foucault::study
