#include "foucault/study/fitted_tests.h"

#include <algorithm>

#include "foucault/inverse/effects.h"
#include "foucault/inverse/roles.h"
#include "foucault/signals/processing/match.h"
#include "foucault/study/invert.h"
#include "foucault/study/run.h"
#include "foucault/support/timing.h"

namespace foucault::study {
namespace {

/// The scans alone: `invert` fits a case that is named as a candidate by that candidate only.
Signals anonymous_scans(const Study& study, const Signals& signals, double noise_of_peak) {
  MeasurementEffects effects = study.scenario.study().training.effects;
  effects.noise.of_peak = noise_of_peak;
  const Signals tests =
      inverse::cases_with_role(inverse::with_effects(signals, effects, study.scenario.seed()), true);
  Signals scans = readings_of_model(study, select_cases(tests, study.single_tests()->cases));
  for (std::size_t i = 0; i < scans.cases.size(); ++i) {
    CaseInfo& info = scans.cases[i];
    info.name = fmt::format("test case {}", i + 1);
    info.label.clear();
    info.numbers.clear();
  }
  return scans;
}

/// A case's plain numbers, such as x_mm, are those of its first defect.
std::string plain_name(const std::string& key) {
  const std::string first_defect = "defects.0.";
  return key.starts_with(first_defect) ? key.substr(first_defect.size()) : key;
}

FittedTest best_of(const CaseInversion& inversion) {
  if (inversion.shapes.empty()) return {.doubts = {inversion.failure}};
  const ShapeFit& first = inversion.shapes.front();
  const auto named =
      std::ranges::find_if(inversion.shapes, [](const ShapeFit& shape) { return !shape.outline; });
  const ShapeFit& best = named == inversion.shapes.end() ? first : *named;
  FittedTest test{.label = best.label,
                  .support = best.fit.support,
                  .inspection = best.inspection,
                  .outline = first.outline};
  for (const fit::Estimate& estimate : best.fit.estimates)
    test.numbers.push_back({plain_name(estimate.key), estimate.value, estimate.low, estimate.high});
  for (const fit::Doubt& doubt : best.fit.doubts) test.doubts.push_back(doubt.message);
  return test;
}

std::vector<std::string> labels_of(const Scenario& candidates) {
  std::vector<std::string> labels, of_free;
  for (std::size_t family = 0; family < candidates.families().size(); ++family) {
    std::vector<double> middles;
    for (const Range& range : candidates.families()[family].ranges) middles.push_back(range.at(0.5));
    for (std::size_t variant = 0; variant < candidates.families()[family].variants; ++variant) {
      const Case middle = candidates.realise(family, middles, variant);
      std::vector<std::string>& own =
          std::ranges::count(middle.freedoms, Freedom::none) < std::ssize(middle.freedoms) ? of_free : labels;
      if (std::ranges::count(own, middle.label) == 0) own.push_back(middle.label);
    }
  }
  return labels.empty() ? of_free : labels;
}

}  // namespace

Signals readings_of_model(const Study& study, const Signals& signals) {
  const inverse::ModelInputs& used = study.training.model.inputs;
  return select_shared_readings(signals, used.samples(), used.channels, "the model");
}

std::optional<FittedTests> fit_single_tests(const Study& study, const Signals& signals,
                                            const Progress& progress) {
  const FitPlan* plan = study.scenario.fit_plan();
  if (plan == nullptr) return std::nullopt;
  FittedTests fitted{
      .classes = labels_of(plan->candidates),
      .noise_of_peak = plan->noise_of_peak.value_or(study.scenario.study().training.effects.noise.of_peak)};
  fitted.seconds = seconds_of([&] {
    const Inversion inversion =
        invert(plan->candidates, anonymous_scans(study, signals, fitted.noise_of_peak),
               {.average_repeats = false}, progress);
    for (const CaseInversion& each : inversion.cases) fitted.cases.push_back(best_of(each));
  });
  return fitted;
}

}  // namespace foucault::study
