#include "foucault/inverse/output/text.h"

#include <fmt/format.h>

#include "foucault/inverse/methods.h"
#include "foucault/support/listed.h"

namespace foucault::inverse {
namespace {

std::string estimator_text(const Estimator& estimator, const EstimatorSummary& summary) {
  std::string text =
      fmt::format("{}: {}, fitted in {:.3g} s, scored by {}\n  {}\n", targets_text(estimator),
                  estimator.method, summary.fit_seconds, summary.scheme, settings_text(estimator.settings));
  std::vector<std::string> tried;
  tried.reserve(summary.trials.size());
  for (const learning::Trial& trial : summary.trials)
    tried.push_back(fmt::format("{} {:.3g}", trial.method, trial.error));
  if (tried.size() > 1)
    text += fmt::format("  chosen by cross-validation; errors: {}\n", fmt::join(tried, ", "));
  return text;
}

std::string estimate_text(const Estimate& estimate, std::string_view source) {
  const std::string text = fmt::format("  {}{} {:.5g}", estimate.name, source, estimate.value);
  return std::isnan(estimate.low) ? text
                                  : text + fmt::format(" ± {:.2g}", (estimate.high - estimate.low) / 2);
}

}  // namespace

std::string targets_text(const Estimator& estimator) {
  std::string text = estimator.classes.empty() ? "" : label_target;
  for (const PredictedNumber& number : estimator.numbers) text += (text.empty() ? "" : ", ") + number.name;
  return text;
}

std::string settings_text(const learning::Settings& settings) {
  std::string text;
  for (const auto& [name, value] : settings)
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, setting_text(name, value));
  return text;
}

std::string scores_text(const Scores& scores) {
  std::string text;
  if (const std::optional<ClassScore>& score = scores.classes)
    text = fmt::format("  label: {:.1f} % of {} right, among {}\n", 100 * score->accuracy, score->count,
                       listed(score->classes));
  for (const NumberScore& score : scores.numbers)
    text += fmt::format("  {}: mean error {:.3g}; {:.0f} % of {} within their 90 % intervals\n", score.name,
                        score.mean_error, 100 * score.coverage, score.truths.size());
  return text;
}

std::string training_text(const Training& training) {
  std::string text =
      fmt::format("Trained on {} {}cases\n", training.case_count,
                  training.model.trained_on == "unknown" ? "" : training.model.trained_on + " ");
  for (std::size_t i = 0; i < training.summaries.size(); ++i)
    text += estimator_text(training.model.estimators[i], training.summaries[i]);
  if (const std::string scores = scores_text(training.validation); !scores.empty())
    text += "Validation\n" + scores;
  for (const SizingFit& fit : training.sizing_fits) {
    const SizingLine& sizing = fit.sizing;
    text += fmt::format("{}{}{} from the {} {} value: r = {:.4f}, residuals of {:.2g}{}\n", sizing.target,
                        sizing.classes.empty() ? "" : " of ", fmt::join(sizing.classes, ", "),
                        sizing.extreme(), component_names[static_cast<int>(sizing.component())],
                        sizing.line.correlation, sizing.line.residual_spread, fit.is_used ? " (used)" : "");
  }
  for (const std::string& note : training.notes) text += note + "\n";
  return text;
}

std::string answers_text(const std::vector<Answer>& answers) {
  std::size_t name_width = 0;
  std::size_t label_width = 0;
  for (const Answer& answer : answers) {
    name_width = std::max(name_width, answer.case_name.size());
    label_width = std::max(label_width, answer.label.size());
  }
  std::string text;
  for (const Answer& answer : answers) {
    text += fmt::format("{:<{}}", answer.case_name, name_width);
    if (!answer.label.empty())
      text += fmt::format("  {:<{}} {:3.0f} %", answer.label, label_width, 100 * answer.confidence);
    if (!answer.is_sound) {
      for (const Estimate& estimate : answer.numbers) text += estimate_text(estimate, "");
      for (const Estimate& estimate : answer.sizes_from_peaks) text += estimate_text(estimate, " by peak");
    }
    if (answer.is_sound) text += "  [sound: no defect shows]";
    text += answer.is_unfamiliar ? "  [unlike the training set]\n" : "\n";
  }
  return text;
}

std::string sweep_text(const std::vector<Answer>& found, const std::vector<CaseInfo>& scans) {
  std::vector<Answer> lines;
  auto next = found.begin();
  for (const CaseInfo& scan : scans) {
    if (next == found.end() || next->case_name != scan.name)
      lines.push_back({.case_name = scan.name, .is_sound = true});
    while (next != found.end() && next->case_name == scan.name) lines.push_back(*next++);
  }
  return answers_text(lines);
}

}  // namespace foucault::inverse
