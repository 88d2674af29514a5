#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "foucault/inspection/keys/keys.h"
#include "foucault/inspection/measurement_effects.h"

namespace foucault {

/// Settings of the learners. Each holds the values that cross-validation may choose from; with none given,
/// the method's own are tried.
struct LearnerSettings {
  std::map<std::string, std::vector<double>> numbers;
  std::vector<std::size_t> hidden;
  std::vector<std::string> scaling;
  std::vector<std::string> kernel;
};

/// A straight line from a scan's peak to a size, for some classes.
struct SizingPlan {
  std::string target;
  std::string component;
  std::vector<std::string> classes;
};

/// What to learn from which readings, and how.
struct TrainingPlan {
  std::string method = "auto";
  std::vector<std::string> targets;
  std::vector<std::string> channels;
  std::vector<double> frequencies_hz;
  Steps x_mm;
  std::string component = "both";
  std::string baseline = "auto";
  std::string hold_out = "group";
  LearnerSettings settings;
  MeasurementEffects effects;
  std::vector<SizingPlan> sizing;
};

/// Other ways to train, scored beside the study's own: each method with each component.
struct ComparisonPlan {
  std::string name;
  std::vector<std::string> methods;
  std::vector<std::string> components;
  std::vector<std::string> targets;
  std::vector<double> frequencies_hz;
  std::vector<double> noise_of_peak;
  std::vector<double> training_share;
  LearnerSettings settings;
};

/// A figure from the literature: the answer for a test case, the accuracy of a method, or the r of a line.
struct PublishedResult {
  std::string case_name;
  std::optional<double> x_mm;
  std::string label;
  std::string method;
  std::string component;
  std::optional<double> accuracy;
  std::string target;
  std::optional<double> correlation;
};

/// The [study] table: what `run` does with the simulated cases.
struct StudyPlan {
  std::string title;
  std::vector<std::string> notes;
  TrainingPlan training;
  std::vector<ComparisonPlan> comparisons;
  std::vector<PublishedResult> published;
};

// In the order of the enumerations that they stand for.
inline const std::vector<std::string_view> component_names{"real", "imaginary", "magnitude", "both"};
inline const std::vector<std::string_view> baseline_names{"none", "offset", "drift", "auto"};
inline const std::vector<std::string_view> scaling_names{"plain", "shape-and-size", "shape", "envelope"};
inline const std::vector<std::string_view> kernel_names{"gaussian", "polynomial", "sigmoid", "linear"};

/// "auto", then those that the learners declare.
extern const std::vector<std::string_view> method_names;

Keys keys_of(LearnerSettings& settings);
Keys keys_of(SizingPlan& plan);
Keys keys_of(TrainingPlan& plan);
Keys keys_of(ComparisonPlan& plan);
Keys keys_of(PublishedResult& result);
Keys keys_of(StudyPlan& plan);

}  // namespace foucault
