#include "foucault/study/pages/learning_figures.h"

#include <fmt/format.h>

#include <algorithm>

#include "foucault/inverse/conform.h"
#include "foucault/inverse/output/text.h"
#include "foucault/learning/learners/lvq.h"
#include "foucault/learning/network/network.h"
#include "foucault/report/signal_plots.h"
#include "foucault/signals/processing/match.h"

namespace foucault::study {
namespace {

using learning::Index;
using learning::Matrix;
using Style = report::Series::Style;

constexpr std::size_t most_scatter_points = 600;

/// Adds a point to the series of that name and style, which is made if it is new.
void add_point(report::Plot& plot, const std::string& name, Style style, double x, double y) {
  auto series = std::ranges::find_if(
      plot.series, [&](const report::Series& other) { return other.name == name && other.style == style; });
  if (series == plot.series.end()) series = plot.series.insert(series, {.name = name, .style = style});
  series->x.push_back(x);
  series->y.push_back(y);
}

report::Series loss_series(std::string name, const std::vector<double>& losses) {
  report::Series series{.name = std::move(name), .y = losses};
  for (std::size_t i = 0; i < losses.size(); ++i) series.x.push_back(static_cast<double>(i));
  return series;
}

/// The model's input rows, with the x that it locates.
Matrix located_rows(const inverse::Model& model, const Signals& signals) {
  Matrix rows = model.inputs.rows_of(inverse::conform(model.inputs, signals, model.ignores_offsets()));
  if (model.locates()) rows.rightCols(1) = model.estimators.front().learner.predict(rows);
  return rows;
}

/// An axis of the class map, in millionths if the readings are that small.
struct PairAxis {
  std::string title;
  double factor = 1;

  PairAxis(const inverse::ModelInputs& inputs, Index series, double scale) {
    const ChannelInfo& channel = inputs.channels[series / inputs.parts() % inputs.channels.size()];
    const auto part = inputs.parts() == 2 ? static_cast<inverse::Component>(series % 2) : inputs.component;
    const bool is_tiny = scale < 1e-3;
    title = fmt::format("Δ{}, {} ({}{})", channel.symbol(), component_title(part, inputs), is_tiny ? "µ" : "",
                        channel.base_unit());
    factor = scale * (is_tiny ? 1e6 : 1);
  }
};

}  // namespace

std::string component_title(inverse::Component component, const inverse::ModelInputs& inputs) {
  static const std::vector<std::string> of_impedance{"R", "X", "|Z|", "R and X"};
  static const std::vector<std::string> of_others{"real part", "imaginary part", "magnitude", "both parts"};
  const bool are_impedances = std::ranges::all_of(inputs.channels, is_impedance);
  return (are_impedances ? of_impedance : of_others).at(static_cast<std::size_t>(component));
}

std::optional<report::Plot> training_curve(const inverse::Estimator& estimator) {
  const auto* network = estimator.learner.find<learning::Network>();
  if (network == nullptr) return std::nullopt;
  const learning::Network::History& history = network->history();
  report::Plot plot{.title = "Training curve: " + inverse::targets_text(estimator),
                    .caption = "Levenberg-Marquardt stopped because " + history.stop_reason +
                               ". The training loss includes the weight decay.",
                    .x = {.title = "Iteration"},
                    .y = {.title = "Loss per case", .logarithmic = true},
                    .series = {loss_series("training", history.training)}};
  if (!history.validation.empty()) plot.series.push_back(loss_series("validation", history.validation));
  return plot;
}

std::optional<report::Plot> class_map(const Study& study) {
  const inverse::Model& model = study.training.model;
  const inverse::Estimator& classifier = model.estimators.back();
  const auto* lvq = classifier.learner.find<learning::Lvq>();
  const auto* view = classifier.learner.find<learning::ScanView>();
  if (lvq == nullptr || view->options().window != 0 || model.inputs.series_count() != 2 ||
      classifier.learner.find<learning::Whitening>() != nullptr)
    return std::nullopt;
  const PairAxis across(model.inputs, 0, view->scales()[0]);
  const PairAxis up(model.inputs, 1, view->scales()[1]);
  report::Plot plot{.title = "Class map",
                    .caption =
                        "The readings at the probe position nearest each located x. A case gets the class of "
                        "the nearest prototype (diamonds), with both channels scaled to equal RMS.",
                    .x = {across.title},
                    .y = {up.title}};
  const auto add_pair = [&](const std::string& name, Style style, const Matrix& pairs, Index row) {
    add_point(plot, name, style, pairs(row, 0) * across.factor, pairs(row, 1) * up.factor);
  };
  const Signals known =
      select_cases(study.known, report::representative_cases(study.known, most_scatter_points));
  const Matrix known_pairs = view->predict(located_rows(model, known));
  for (Index i = 0; i < known_pairs.rows(); ++i)
    add_pair(known.cases[i].label, Style::points, known_pairs, i);
  for (Index i = 0; i < lvq->prototypes().rows(); ++i)
    add_pair(classifier.classes[lvq->class_of(i)], Style::marked, lvq->prototypes(), i);
  if (const TestSet* singles = study.single_tests()) {
    const Signals tests = select_cases(study.tests, singles->cases);
    const Matrix pairs = view->predict(located_rows(model, tests));
    for (Index i = 0; i < pairs.rows(); ++i) {
      add_pair("test cases", Style::crosses, pairs, i);
      plot.series.back().labels.push_back(std::to_string(i + 1));
      plot.caption += fmt::format("{} {}: {}", i == 0 ? " Tests" : ",", i + 1, tests.cases[i].name);
    }
  }
  return plot;
}

std::optional<report::Plot> component_scatter(const inverse::Model& model, const Signals& signals,
                                              Index across, Index up) {
  const Signals some = select_cases(signals, report::representative_cases(signals, most_scatter_points));
  const std::vector<inverse::Answer> answers = model.infer(some);
  if (std::max(across, up) >= std::ssize(answers.at(0).components)) return std::nullopt;
  report::Plot plot{.title = fmt::format("Kernel-PCA components {} and {} of {}", across + 1, up + 1,
                                         component_title(model.inputs.component, model.inputs)),
                    .x = {fmt::format("Component {}", across + 1)},
                    .y = {fmt::format("Component {}", up + 1)}};
  for (std::size_t i = 0; i < answers.size(); ++i)
    add_point(plot, some.cases[i].label, Style::points, answers[i].components[across],
              answers[i].components[up]);
  return plot;
}

std::vector<report::Plot> score_curves(const Study& study, std::size_t comparison) {
  const ComparisonPlan& plan = study.scenario.study().comparisons[comparison];
  const bool is_over_noise = plan.noise_of_peak.size() > 1;
  if (!is_over_noise && plan.training_share.size() < 2) return {};
  std::vector<report::Plot> plots;
  for (const Variant& variant : study.variants) {
    if (variant.comparison != comparison) continue;
    const inverse::Scores& scores =
        study.tests.cases.empty() ? variant.training.validation : variant.test_scores;
    std::vector<std::pair<std::string, double>> values;
    for (const inverse::NumberScore& score : scores.numbers)
      values.emplace_back("Mean error of " + score.name, score.mean_error);
    if (scores.classes) values.emplace_back("Classes wrong (%)", 100 * (1 - scores.classes->accuracy));
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i == plots.size())
        plots.push_back(
            {.title = values[i].first + (is_over_noise ? " against noise" : " against training-set size"),
             .x = {.title = is_over_noise ? "Noise (% of the median peak)" : "Training cases",
                   .logarithmic = true},
             .y = {.title = values[i].first, .from_zero = true}});
      add_point(plots[i],
                variant.plan.method + ", " +
                    component_title(variant.training.model.inputs.component, variant.training.model.inputs),
                Style::line_and_points,
                is_over_noise ? 100 * variant.plan.effects.noise.of_peak
                              : static_cast<double>(variant.training.case_count),
                values[i].second);
    }
  }
  return plots;
}

report::HeatMap confusion_matrix(const inverse::ClassScore& score, std::string title) {
  return {.title = std::move(title),
          .caption = fmt::format("{:.1f} % of {} are right.", 100 * score.accuracy, score.count),
          .column_title = "Class given",
          .row_title = "True class",
          .columns = score.classes,
          .rows = score.classes,
          .values = score.confusion};
}

report::Plot estimates_over_truth(const inverse::NumberScore& score, std::string title) {
  const auto [low, high] = std::ranges::minmax(score.truths);
  report::Plot plot{.title = std::move(title),
                    .caption = fmt::format("The mean error is {:.3g}.", score.mean_error),
                    .x = {"True " + score.name},
                    .y = {"Estimated " + score.name},
                    .series = {{.x = {low, high}, .y = {low, high}, .style = Style::guide}}};
  for (std::size_t i = 0; i < score.truths.size(); i += 1 + score.truths.size() / most_scatter_points)
    add_point(plot, "", Style::points, score.truths[i], score.estimates[i]);
  return plot;
}

report::Plot sizing_plot(const inverse::SizingFit& fit, const inverse::ModelInputs& inputs) {
  const inverse::SizingLine& sizing = fit.sizing;
  const std::string component = component_title(sizing.component(), inputs);
  const ChannelInfo& channel =
      inputs.channels[sizing.peak / inverse::peaks_per_channel % inputs.channels.size()];
  const auto [low, high] = std::ranges::minmax(fit.peaks);
  report::Series line{.name = "least squares, 90 % prediction band"};
  for (int i = 0; i <= 20; ++i) {
    const double peak = low + (high - low) * i / 20;
    line.x.push_back(peak);
    line.y.push_back(sizing.line.at(peak));
    line.low.push_back(line.y.back() - sizing.line.half_width(peak));
    line.high.push_back(line.y.back() + sizing.line.half_width(peak));
  }
  return {.title = fmt::format("{} from the peak of {}", sizing.target, component),
          .caption = fmt::format("r = {:.4f}. {}", sizing.line.correlation, fmt::join(sizing.classes, ", ")),
          .x = {fmt::format("The {} change of {} ({})", sizing.extreme(), component, channel.base_unit())},
          .y = {sizing.target},
          .series = {line, {.name = "scans", .x = fit.peaks, .y = fit.sizes, .style = Style::points}}};
}

report::Plot sizing_residuals(const inverse::SizingFit& fit) {
  const auto [low, high] = std::ranges::minmax(fit.sizes);
  report::Plot plot{.title = "Residuals of " + fit.sizing.target,
                    .caption = "A bend shows where the peak stops growing with the size.",
                    .x = {"True " + fit.sizing.target},
                    .y = {"True minus fitted"},
                    .series = {{.x = {low, high}, .y = {0, 0}, .style = Style::guide}}};
  for (std::size_t i = 0; i < fit.sizes.size(); ++i)
    add_point(plot, "", Style::points, fit.sizes[i], fit.sizes[i] - fit.sizing.line.at(fit.peaks[i]));
  return plot;
}

}  // namespace foucault::study
