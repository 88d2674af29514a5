#include "foucault/study/variants.h"

#include "foucault/inverse/effects.h"
#include "foucault/inverse/roles.h"

namespace foucault::study {
namespace {

template <class List>
List given_or(const List& given, const List& otherwise) {
  return given.empty() ? otherwise : given;
}

TrainingPlan changed_by(const ComparisonPlan& comparison, TrainingPlan plan) {
  plan.sizing.clear();
  plan.targets = given_or(comparison.targets, plan.targets);
  plan.frequencies_hz = given_or(comparison.frequencies_hz, plan.frequencies_hz);
  LearnerSettings& settings = plan.settings;
  settings.hidden = given_or(comparison.settings.hidden, settings.hidden);
  settings.scaling = given_or(comparison.settings.scaling, settings.scaling);
  settings.kernel = given_or(comparison.settings.kernel, settings.kernel);
  for (const auto& [name, values] : comparison.settings.numbers)
    settings.numbers[name] = given_or(values, settings.numbers[name]);
  return plan;
}

/// One for each combination of a comparison's lists.
std::vector<Variant> untrained_variants(const StudyPlan& study) {
  std::vector<Variant> variants;
  for (std::size_t i = 0; i < study.comparisons.size(); ++i) {
    const ComparisonPlan& comparison = study.comparisons[i];
    const TrainingPlan common = changed_by(comparison, study.training);
    for (const std::string& method : given_or(comparison.methods, {common.method}))
      for (const std::string& component : given_or(comparison.components, {common.component}))
        for (const double noise : given_or(comparison.noise_of_peak, {common.effects.noise.of_peak}))
          for (const double share : given_or(comparison.training_share, {1.0})) {
            TrainingPlan& plan = variants.emplace_back(Variant{comparison.name, i, common, share}).plan;
            plan.method = method;
            plan.component = component;
            plan.effects.noise.of_peak = noise;
          }
  }
  return variants;
}

/// The first cases of each table, which fill its ranges as evenly as all of them do.
Signals share_of(const Signals& signals, const Scenario& scenario, double share) {
  std::vector<std::size_t> chosen;
  for (const CaseFamily& family : scenario.families())
    for (std::size_t i = 0; static_cast<double>(i) < share * static_cast<double>(family.count); ++i)
      chosen.push_back(family.first + i);
  return select_cases(signals, chosen);
}

}  // namespace

std::vector<Variant> train_variants(const Scenario& scenario, const Signals& signals,
                                    const Progress& progress) {
  std::vector<Variant> variants = untrained_variants(scenario.study());
  for (std::size_t i = 0; i < variants.size(); ++i) {
    progress.advance("comparing", i, variants.size());
    Variant& variant = variants[i];
    variant.training =
        inverse::train(share_of(signals, scenario, variant.training_share), variant.plan, scenario.seed());
    const inverse::Model& model = variant.training.model;
    const Signals tests =
        inverse::cases_with_role(inverse::with_effects(signals, variant.plan.effects, scenario.seed()), true);
    if (!tests.cases.empty())
      variant.test_scores = inverse::score(model.infer(tests), tests.cases, inverse::classes_of(model));
  }
  progress.advance("comparing", variants.size(), variants.size());
  return variants;
}

}  // namespace foucault::study
