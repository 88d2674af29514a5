#include "foucault/study/pages/run_summary.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "foucault/inverse/output/json.h"
#include "foucault/inverse/output/text.h"
#include "foucault/study/pages/published.h"

namespace foucault::study {
namespace {

using inverse::Json;

std::vector<inverse::Answer> answers_of(const Study& study, const TestSet& set) {
  std::vector<inverse::Answer> answers;
  answers.reserve(set.cases.size());
  for (const std::size_t i : set.cases) answers.push_back(study.test_answers[i]);
  return answers;
}

Json single_tests_json(const Study& study, const TestSet& set) {
  Json list = inverse::as_json(answers_of(study, set));
  for (std::size_t i = 0; i < set.cases.size(); ++i) {
    const CaseInfo& truth = study.tests.cases[set.cases[i]];
    list[i]["true"] = truth.numbers;
    list[i]["true"]["label"] = truth.label;
    const PublishedResult published = published_for_case(study, truth.name);
    if (published.x_mm) list[i]["published"]["x_mm"] = *published.x_mm;
    if (!published.label.empty()) list[i]["published"]["label"] = published.label;
  }
  return list;
}

Json variant_json(const Study& study, const Variant& variant) {
  Json json{{"name", variant.name},
            {"component", variant.plan.component},
            {"noise_of_peak", variant.plan.effects.noise.of_peak},
            {"frequencies_hz", variant.training.model.inputs.frequencies_hz}};
  json.update(inverse::as_json(variant.training));
  if (!study.tests.cases.empty()) json["test"] = inverse::as_json(variant.test_scores);
  if (const auto accuracy = published_for_variant(study, variant).accuracy)
    json["published_accuracy"] = *accuracy;
  return json;
}

}  // namespace

std::string summary_json(const Study& study) {
  Json json{{"title", study.scenario.study().title},
            {"data", "simulated"},
            {"seed", study.scenario.seed()},
            {"simulate_s", study.simulation_seconds},
            {"learn_s", study.learning_seconds},
            {"training", inverse::as_json(study.training)},
            {"known", inverse::as_json(study.known_scores)}};
  if (const TestSet* singles = study.single_tests()) {
    json["tests"] = single_tests_json(study, *singles);
    if (const inverse::NumberScore* position = singles->scores.find(inverse::position_target))
      json["mean_position_error_pitch"] = position->mean_error / study.pitch_mm();
  }
  if (const auto error = published_position_error(study))
    json["published_mean_position_error_pitch"] = *error / study.pitch_mm();
  for (const TestSet& set : study.test_sets) json["test_sets"][set.name] = inverse::as_json(set.scores);
  for (const Variant& variant : study.variants) json["comparisons"].push_back(variant_json(study, variant));
  return inverse::json_text(json);
}

std::string summary_text(const Study& study) {
  std::string text = inverse::training_text(study.training);
  if (const auto& known = study.known_scores.classes)
    text += fmt::format("{:.0f} of the {} training cases get their own class\n",
                        known->accuracy * static_cast<double>(known->count), known->count);
  for (const TestSet& set : study.test_sets)
    text += fmt::format("Test: {}\n{}", set.name, inverse::scores_text(set.scores));
  if (const TestSet* singles = study.single_tests()) {
    text += inverse::answers_text(answers_of(study, *singles));
    if (const inverse::NumberScore* position = singles->scores.find(inverse::position_target)) {
      const auto published = published_position_error(study);
      const PositionUnit unit = position_unit(study);
      text += fmt::format("Mean position error: {:.3f} {}{}\n", position->mean_error / unit.mm, unit.name,
                          published ? fmt::format(" (published: {:.2f})", *published / unit.mm) : "");
    }
  }
  return text;
}

}  // namespace foucault::study
