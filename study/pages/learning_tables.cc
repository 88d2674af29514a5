#include "foucault/study/pages/learning_tables.h"

#include <fmt/format.h>

#include "foucault/inverse/output/text.h"
#include "foucault/study/pages/learning_figures.h"
#include "foucault/study/pages/published.h"
#include "foucault/study/pages/test_answers.h"

namespace foucault::study {
namespace {

using inverse::position_target;
using report::rounded;
using TableRow = std::vector<std::string>;

std::string percent(std::optional<double> share) { return share ? fmt::format("{:.1f}", 100 * *share) : "–"; }

std::optional<double> accuracy_of(const inverse::Scores& scores) {
  return scores.classes ? std::optional(scores.classes->accuracy) : std::nullopt;
}

/// Drops the columns that hold nothing in any row.
report::Table without_empty_columns(report::Table table) {
  for (std::size_t column = table.header.size(); column-- > 0;) {
    if (std::ranges::any_of(table.rows,
                            [&](const TableRow& row) { return !row[column].empty() && row[column] != "–"; }))
      continue;
    table.header.erase(table.header.begin() + static_cast<std::ptrdiff_t>(column));
    for (TableRow& row : table.rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return table;
}

void add_score_rows(report::Table& table, const std::string& cases, const inverse::Scores& scores) {
  for (const inverse::NumberScore& score : scores.numbers)
    table.rows.push_back({cases, score.name, std::to_string(score.truths.size()), "",
                          rounded(score.mean_error), percent(score.coverage),
                          rounded(score.mean_interval_width)});
  if (scores.classes)
    table.rows.push_back({cases, "label", std::to_string(scores.classes->count),
                          percent(scores.classes->accuracy), "", "", ""});
}

TableRow single_test_row(const Study& study, const CaseInfo& truth, const inverse::Answer& answer) {
  const auto in_unit = [&](std::optional<double> x_mm) {
    return x_mm ? fmt::format("{:.3f}", *x_mm / position_unit(study).mm) : "";
  };
  const PublishedResult published = published_for_case(study, truth.name);
  const inverse::Estimate* position = answer.find(position_target);
  const bool is_located = position != nullptr && truth.numbers.contains(position_target);
  std::vector<std::string> sizes;
  for (const inverse::Estimate& size : answer.numbers)
    if (size.name != position_target && truth.numbers.contains(size.name))
      sizes.push_back(fmt::format("{} {:.2f} ± {:.2f} ({:.3g})", size.name, size.value,
                                  size.high - size.value, truth.numbers.at(size.name)));
  return {truth.name,
          is_located ? in_unit(truth.numbers.at(position_target)) : "",
          is_located ? in_unit(position->value) : "",
          in_unit(published.x_mm),
          answer.label.empty() ? "" : truth.label,
          answer.label,
          answer.label.empty() ? "" : fmt::format("{:.2f}", answer.confidence),
          published.label,
          fmt::format("{}", fmt::join(sizes, "; ")),
          answer.is_sound          ? "sound"
          : answer.is_unfamiliar() ? "unlike the training set"
                                   : ""};
}

report::KeyFigure naming_figure(const std::string& by, const Tally& tally, const std::string& unknown) {
  return {"Test cases named right by " + by, fmt::format("{} of {}", tally.named_right, tally.cases),
          tally.of_unknown_class > 0 ? fmt::format("{} of a shape that {}", tally.of_unknown_class, unknown)
                                     : ""};
}

void add_position_figure(const std::string& by, const Tally& tally, const std::string& note,
                         std::vector<report::KeyFigure>& figures) {
  if (tally.mean_position_error_mm)
    figures.push_back(
        {"Mean position error of " + by, rounded(*tally.mean_position_error_mm, 2) + " mm", note});
}

/// Never on the training cases, which any learner can know by heart: on the drawn tests, else on the single
/// ones, else in validation.
std::optional<report::KeyFigure> class_figure(const Study& study) {
  const std::string& method = study.training.method();
  double right = 0;
  std::size_t count = 0;
  for (const TestSet& set : study.test_sets)
    if (const auto& score = set.scores.classes; score && score->count > 0 && &set != study.single_tests()) {
      right += score->accuracy * static_cast<double>(score->count);
      count += score->count;
    }
  if (count > 0)
    return report::KeyFigure{"Classes right", percent(right / static_cast<double>(count)) + " %",
                             fmt::format("{} test cases; by {}", count, method)};
  if (study.single_tests() != nullptr && !inverse::classes_of(study.training.model).empty())
    return naming_figure(method, learner_tally(study), "it was never taught");
  if (const auto accuracy = accuracy_of(study.training.validation))
    return report::KeyFigure{"Classes right", percent(accuracy) + " %", "held out; by " + method};
  return std::nullopt;
}

report::KeyFigure time_figure(const Study& study) {
  const auto seconds = [](double time) { return rounded(time, 2) + " s"; };
  const double fitting = study.fitted ? study.fitted->seconds : 0;
  return {
      "Time", seconds(study.simulation_seconds + study.learning_seconds + fitting),
      (study.reused_signals ? "the signals were there" : seconds(study.simulation_seconds) + " simulating") +
          (study.fitted ? ", " + seconds(fitting) + " fitting" : "")};
}

}  // namespace

std::vector<report::KeyFigure> headline_figures(const Study& study) {
  std::vector<report::KeyFigure> figures;
  if (const auto classes = class_figure(study)) figures.push_back(*classes);
  const bool has_singles = study.single_tests() != nullptr;
  if (has_singles) {
    const Tally tally = learner_tally(study);
    const auto published = published_position_error(study);
    add_position_figure(study.training.method(), tally,
                        fmt::format("{} test cases{}", tally.cases,
                                    published ? "; published: " + rounded(*published, 2) + " mm" : ""),
                        figures);
  }
  for (const inverse::NumberScore& score : study.training.validation.numbers)
    if (score.name != position_target || !has_singles)
      figures.push_back({"Mean error of " + score.name, rounded(score.mean_error, 2), "held out"});
  if (study.fitted) {
    const Tally tally = fit_tally(study);
    const double noise = study.fitted->noise_of_peak;
    figures.push_back(naming_figure("the model fit", tally, "is no candidate"));
    add_position_figure("the model fit", tally,
                        noise > 0 ? fmt::format("with {:g} % of noise", 100 * noise) : "", figures);
  }
  figures.push_back(time_figure(study));
  return figures;
}

report::Table single_test_table(const Study& study, const TestSet& singles) {
  report::Table table{
      .title = "Test cases",
      .header = {"Case", "True x", "Our x", "Published x", "True class", "Our class", "Confidence",
                 "Published class", "Sizes (true)", "Flag"},
      .caption = fmt::format(
          "x is in {}. These cases took no part in training or tuning. A shape that was never "
          "taught gets the nearest known class.",
          published_position_error(study) ? fmt::format("scan pitches of {:g} mm", study.pitch_mm()) : "mm")};
  for (const std::size_t i : singles.cases)
    table.rows.push_back(single_test_row(study, study.tests.cases[i], study.test_answers[i]));
  return without_empty_columns(table);
}

report::Table score_table(const Study& study) {
  report::Table table{
      .title = "Scores",
      .header = {"Cases", "Target", "Count", "Right (%)", "Mean error", "In 90 % interval (%)",
                 "Interval width"},
      .caption =
          "The intervals are calibrated on the validation cases; the tests check them. Only cases of known "
          "classes count towards the classes right."};
  add_score_rows(table, "validation", study.training.validation);
  for (const TestSet& set : study.test_sets) add_score_rows(table, "test: " + set.name, set.scores);
  return without_empty_columns(table);
}

report::Table estimator_table(const inverse::Training& training) {
  report::Table table{.title = "Learners",
                      .header = {"Targets", "Method", "Settings", "Validation", "Fit (s)"}};
  for (std::size_t i = 0; i < training.summaries.size(); ++i) {
    const inverse::Estimator& estimator = training.model.estimators[i];
    table.rows.push_back({inverse::targets_text(estimator), estimator.method,
                          inverse::settings_text(estimator.settings), training.summaries[i].scheme,
                          rounded(training.summaries[i].fit_seconds, 2)});
  }
  return table;
}

report::Table variant_table(const Study& study) {
  report::Table table{.title = "Methods compared",
                      .header = {"Variant", "Noise (%)", "Cases", "Method", "Input", "Right (%)",
                                 "Published (%)", "Right in tests (%)"},
                      .caption =
                          "Each is tuned and validated as the study's own model is. The time is that of the "
                          "final fit."};
  const std::vector<inverse::NumberScore>& numbers = study.training.validation.numbers;
  const bool has_tests = !study.tests.cases.empty();
  for (const inverse::NumberScore& number : numbers)
    table.header.push_back((has_tests ? "Test error of " : "Error of ") + number.name);
  table.header.emplace_back("Fit (ms)");
  for (const Variant& variant : study.variants) {
    const inverse::ModelInputs& inputs = variant.training.model.inputs;
    const ComparisonPlan& comparison = study.scenario.study().comparisons[variant.comparison];
    TableRow row{variant.name,
                 comparison.noise_of_peak.empty() ? "" : percent(variant.plan.effects.noise.of_peak),
                 comparison.training_share.empty() ? "" : std::to_string(variant.training.case_count),
                 variant.training.method(),
                 component_title(inputs.component, inputs),
                 percent(accuracy_of(variant.training.validation)),
                 percent(published_for_variant(study, variant).accuracy),
                 percent(accuracy_of(variant.test_scores))};
    for (const inverse::NumberScore& number : numbers) {
      const auto* score = (has_tests ? variant.test_scores : variant.training.validation).find(number.name);
      row.push_back(score != nullptr ? rounded(score->mean_error) : "");
    }
    row.push_back(fmt::format("{:.1f}", 1e3 * variant.training.fit_seconds()));
    table.rows.push_back(row);
  }
  return without_empty_columns(table);
}

report::Table sizing_table(const Study& study) {
  report::Table table{
      .title = "Straight lines through the peaks",
      .header = {"Size", "Classes", "Peak", "r", "Published r", "Residual SD", "90 % interval (±)", "Used"}};
  for (const inverse::SizingFit& fit : study.training.sizing_fits) {
    const learning::LineFit& line = fit.sizing.line;
    const auto published = published_for_line(study, fit.sizing).correlation;
    table.rows.push_back({fit.sizing.target, fmt::format("{}", fmt::join(fit.sizing.classes, ", ")),
                          fmt::format("{} {}", fit.sizing.extreme(),
                                      component_title(fit.sizing.component(), study.training.model.inputs)),
                          fmt::format("{:.4f}", line.correlation),
                          published ? fmt::format("{:.4f}", *published) : "",
                          rounded(line.residual_spread, 2), rounded(line.half_width(line.mean_x), 2),
                          fit.is_used ? "yes" : ""});
  }
  return without_empty_columns(table);
}

}  // namespace foucault::study
