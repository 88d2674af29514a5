#include "foucault/inverse/output/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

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
  return fmt::format("  {}{} {}", estimate.name, source, interval_text(estimate));
}

std::string reasons_text(const Answer& answer) {
  std::string text;
  if (answer.flags.contains(Flag::out_of_range)) text += "  [a number is beyond the training range]";
  if (answer.flags.contains(Flag::overlapping)) text += "  [a neighbour's signal overlaps]";
  if (answer.flags.contains(Flag::ideal_bench)) text += "  [measured, and the model is for an ideal bench]";
  return text;
}

/// Never in per cent, which an inspector would read as a depth.
std::string confidence_text(double confidence) {
  return confidence > 0.99 ? "confidence >0.99" : fmt::format("confidence  {:.2f}", confidence);
}

}  // namespace

std::string interval_text(const Estimate& estimate) {
  if (std::isnan(estimate.low)) return fmt::format("{:.2f}", estimate.value);
  const double below = estimate.value - estimate.low;
  const double above = estimate.high - estimate.value;
  const double half_width = std::max(below, above);
  const int decimals =
      half_width > 0 ? std::clamp(1 - static_cast<int>(std::floor(std::log10(half_width))), -15, 9) : 3;
  const double unit = std::pow(10.0, -decimals);
  const auto rounded = [&](double value) {
    return fmt::format("{:.{}f}", std::round(value / unit) * unit + 0.0, std::max(decimals, 0));
  };
  if (std::abs(above - below) <= 0.5 * unit) return rounded(estimate.value) + " ± " + rounded(half_width);
  return fmt::format("{} ({} to {})", rounded(estimate.value), rounded(estimate.low), rounded(estimate.high));
}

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
  std::string text = fmt::format(
      "Trained on {} {}cases{}\n", training.case_count,
      training.model.trained_on == "unknown" ? "" : training.model.trained_on + " ",
      training.draws > 1 ? fmt::format(", each drawn {} times with other errors", training.draws) : "");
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
    if (!answer.label.empty() && (!answer.is_sound || answer.label == sound_label))
      text += fmt::format("  {:<{}}  {}", answer.label, label_width, confidence_text(answer.confidence));
    if (!answer.is_sound) {
      for (const Estimate& estimate : answer.numbers) text += estimate_text(estimate, "");
      for (const Estimate& estimate : answer.sizes_from_peaks) text += estimate_text(estimate, " by peak");
    }
    if (answer.is_sound) text += "  [sound: no defect shows]";
    text +=
        answer.is_unfamiliar() ? fmt::format("  [unlike the training set]{}\n", reasons_text(answer)) : "\n";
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
