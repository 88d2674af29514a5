#include "foucault/study/pages/run_summary.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "foucault/inverse/output/json.h"
#include "foucault/report/text_table.h"
#include "foucault/study/pages/learning_tables.h"
#include "foucault/study/pages/published.h"
#include "foucault/study/pages/test_answers.h"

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

Json fit_json(const Study& study, const FittedTests& fitted) {
  const Tally tally = fit_tally(study);
  Json json{{"fit_s", fitted.seconds},
            {"noise_of_peak", fitted.noise_of_peak},
            {"candidates", fitted.classes},
            {"named_right", tally.named_right}};
  if (tally.mean_position_error_mm) json["mean_position_error_mm"] = *tally.mean_position_error_mm;
  for (std::size_t i = 0; i < fitted.cases.size(); ++i) {
    const FittedTest& test = fitted.cases[i];
    Json entry{{"case", study.tests.cases[study.single_tests()->cases[i]].name},
               {"label", test.label},
               {"support", test.support},
               {"doubts", test.doubts}};
    for (const auto& [name, value, low, high] : test.numbers) {
      entry[name] = value;
      entry["intervals"][name] = {{"low", low}, {"high", high}};
    }
    if (test.outline)
      for (const auto& [x, depth] : test.outline->corners) entry["outline_mm"].push_back({x, depth});
    json["tests"].push_back(std::move(entry));
  }
  return json;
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
  if (study.fitted) json["fit"] = fit_json(study, *study.fitted);
  for (const TestSet& set : study.test_sets) json["test_sets"][set.name] = inverse::as_json(set.scores);
  for (const Variant& variant : study.variants) json["comparisons"].push_back(variant_json(study, variant));
  return inverse::json_text(json);
}

std::string summary_text(const Study& study) {
  std::string text =
      fmt::format("Trained {} on {} simulated cases, and kept {} others for tests.\n\n",
                  study.training.method(), study.training.case_count, study.tests.cases.size());
  // The single tests' own table says more than their scores.
  if (study.single_tests() == nullptr || study.test_sets.size() > 1) {
    text += table_text(score_table(study));
    for (const std::string& note : study.training.notes) text += note + "\n";
    text += "\n";
  }
  if (!study.training.sizing_fits.empty()) text += table_text(sizing_table(study)) + "\n";
  if (study.single_tests() != nullptr) {
    text += table_text(answer_table(study));
    for (const std::string& remark : answer_remarks(study)) text += remark + "\n";
    text += "\n";
  }
  report::Table headlines{.title = "In short", .header = {"Figure", "Value", "Note"}};
  for (const auto& [label, value, note] : headline_figures(study))
    headlines.rows.push_back({label, value, note});
  return text + table_text(headlines) + "\n";
}

}  // namespace foucault::study
