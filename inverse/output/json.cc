#include "foucault/inverse/output/json.h"

#include <array>
#include <nlohmann/json.hpp>

#include "foucault/inverse/methods.h"

namespace foucault::inverse {
namespace {

constexpr std::array flag_names{"unlike-training", "out-of-range", "overlapping", "ideal-bench"};
constexpr std::array allowance_names{"as-scanned", "careful", "ideal", "unrecorded"};

Json answer_json(const Answer& answer) {
  Json json{{"case", answer.case_name}};
  if (!answer.label.empty()) json.update({{"label", answer.label}, {"confidence", answer.confidence}});
  Json intervals = Json::object();
  for (const auto* list : {&answer.numbers, &answer.sizes_from_peaks})
    for (const Estimate& estimate : *list) {
      if (json.contains(estimate.name)) continue;
      json[estimate.name] = estimate.value;
      if (!std::isnan(estimate.low))
        intervals[estimate.name] = {{"low", estimate.low}, {"high", estimate.high}};
    }
  if (!intervals.empty()) json["intervals"] = intervals;
  for (const Estimate& size : answer.sizes_from_peaks)
    json["from_peaks"][size.name] = {{"value", size.value}, {"low", size.low}, {"high", size.high}};
  Json flags = Json::array();
  for (const Flag flag : answer.flags) flags.push_back(flag_names.at(static_cast<std::size_t>(flag)));
  json.update({{"sound", answer.is_sound},
               {"unfamiliar", answer.is_unfamiliar()},
               {"flags", flags},
               {"novelty", answer.novelty}});
  if (!answer.components.empty()) json["components"] = answer.components;
  return json;
}

Json settings_json(const learning::Settings& settings) {
  Json json = Json::object();
  for (const auto& [name, value] : settings) {
    const std::string text = setting_text(name, value);
    json[name] = Json::accept(text) ? Json::parse(text) : Json(text);
  }
  return json;
}

Json estimator_json(const Estimator& estimator, const EstimatorSummary& summary) {
  Json targets = estimator.classes.empty() ? Json::array() : Json::array({label_target});
  for (const PredictedNumber& number : estimator.numbers) targets.push_back(number.name);
  Json trials = Json::array();
  for (const learning::Trial& trial : summary.trials)
    trials.push_back(
        {{"method", trial.method}, {"error", trial.error}, {"settings", settings_json(trial.settings)}});
  return {{"targets", targets},
          {"method", estimator.method},
          {"settings", settings_json(estimator.settings)},
          {"validation", summary.scheme},
          {"fit_s", summary.fit_seconds},
          {"tried", trials}};
}

Json sizing_json(const SizingFit& fit) {
  const learning::LineFit& line = fit.sizing.line;
  std::vector<double> residuals;
  residuals.reserve(fit.sizes.size());
  for (std::size_t i = 0; i < fit.sizes.size(); ++i)
    residuals.push_back(fit.sizes[i] - line.at(fit.peaks[i]));
  return {{"target", fit.sizing.target},
          {"classes", fit.sizing.classes},
          {"component", component_names[static_cast<int>(fit.sizing.component())]},
          {"peak", fit.sizing.extreme()},
          {"used", fit.is_used},
          {"r", line.correlation},
          {"slope", line.slope},
          {"intercept", line.intercept},
          {"residual_sd", line.residual_spread},
          {"interval_half_width", line.half_width(line.mean_x)},
          {"residuals", residuals}};
}

}  // namespace

Json as_json(const std::vector<Answer>& answers) {
  Json list = Json::array();
  for (const Answer& answer : answers) list.push_back(answer_json(answer));
  return list;
}

Json as_json(const Scores& scores) {
  Json json = Json::object();
  if (const std::optional<ClassScore>& score = scores.classes) {
    json.update({{"accuracy", score->accuracy}, {"mean_confidence", score->mean_confidence}});
    const std::size_t count = score->classes.size();
    for (std::size_t i = 0; i < score->confusion.size(); ++i)
      if (score->confusion[i] > 0)
        json["confusion"][score->classes[i / count]][score->classes[i % count]] =
            std::lround(score->confusion[i]);
  }
  for (const NumberScore& score : scores.numbers)
    json["errors"][score.name] = {{"mean", score.mean_error},
                                  {"rms", score.rms_error},
                                  {"coverage", score.coverage},
                                  {"mean_interval_width", score.mean_interval_width},
                                  {"cases", score.truths.size()}};
  return json;
}

Json as_json(const Training& training) {
  Json json{{"method", training.method()},
            {"cases", training.case_count},
            {"draws", training.draws},
            {"data", training.model.trained_on},
            {"bench", allowance_names.at(static_cast<std::size_t>(training.model.allowance))},
            {"fit_s", training.fit_seconds()}};
  json.update(as_json(training.validation));
  for (std::size_t i = 0; i < training.summaries.size(); ++i)
    json["estimators"].push_back(estimator_json(training.model.estimators[i], training.summaries[i]));
  for (const SizingFit& fit : training.sizing_fits) json["sizing"].push_back(sizing_json(fit));
  json["notes"] = training.notes;
  return json;
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}
std::string json_text(const std::vector<Answer>& answers) { return json_text(as_json(answers)); }
std::string json_text(const Training& training) { return json_text(as_json(training)); }

}  // namespace foucault::inverse
