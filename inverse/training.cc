#include "foucault/inverse/training.h"

#include <algorithm>

#include "foucault/inverse/conform.h"
#include "foucault/inverse/effects.h"
#include "foucault/inverse/methods.h"
#include "foucault/inverse/roles.h"
#include "foucault/inverse/targets.h"
#include "foucault/learning/selection/splits.h"
#include "foucault/learning/selection/validation.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

using learning::Targets;

/// Trains a model's estimators one after the other, and then calibrates them on their held-out answers.
class Trainer {
 public:
  Trainer(Signals signals, const TrainingPlan& plan, std::uint64_t seed, const Progress& progress)
      : signals_(std::move(signals)), plan_(plan), seed_(seed), progress_(progress) {
    result_.model.inputs = choose_inputs(signals_, plan);
    signals_ = with_effects(std::move(signals_), plan.effects, seed);
    defect_count_ = move_sound_cases_last(signals_);
    defect_cases_.assign(signals_.cases.begin(), signals_.cases.begin() + defect_count_);
    rows_ = result_.model.inputs.rows_of(signals_);
  }

  Training run() {
    const TargetNames targets = naming_source([&] { return choose_targets(signals_.cases, plan_); });
    grouping_ = group_cases(signals_, targets.label);
    if (targets.position) learn_numbers({position_target}, "locating");
    if (!targets.sizes.empty()) learn_numbers(targets.sizes, "sizing");
    if (targets.label) learn_classes();
    learn_familiarity();
    for (std::size_t i = 0; i < held_out_.size(); ++i) calibrate(result_.model.estimators[i], held_out_[i]);
    naming_source([&] { return learn_sizing(targets); });

    result_.case_count = signals_.cases.size();
    result_.model.seed = std::to_string(seed_);
    result_.model.trained_on = origin_word(signals_);
    if (const std::string effects = describe(plan_.effects); !effects.empty())
      result_.notes.push_back("Measurement effects were added: " + effects + ".");
    if (plan_.hold_out == "label")
      result_.notes.emplace_back("Numbers were validated on whole classes that their training had left out.");
    for (const NumberScore& number : result_.validation.numbers)
      if (number.truths.size() < 20)
        result_.notes.push_back(fmt::format(
            "The intervals of {} rest on only {} held-out cases, and may hold fewer than 90 % of new ones.",
            number.name, number.truths.size()));
    if (!grouping_.caveat.empty()) result_.notes.push_back(grouping_.caveat);
    return std::move(result_);
  }

 private:
  struct HeldOut {
    learning::Indices rows;
    Matrix outputs;
  };

  template <class Work>
  auto naming_source(const Work& work) const -> decltype(work()) {
    try {
      return work();
    } catch (const InputError& fault) {
      throw InputError("{}: {}", signals_.source, fault.what());
    }
  }

  [[nodiscard]] std::vector<int> groups_of_first(Index count) const {
    return {grouping_.groups.begin(), grouping_.groups.begin() + (grouping_.groups.empty() ? 0 : count)};
  }

  void learn(Estimator estimator, const Targets& targets, const std::string& stage) {
    const Task task{targets.are_classes(), located_rows_.size() > 0, targets.rows(), estimator.is_locator()};
    const Matrix defect_rows =
        targets.rows() < rows_.rows() ? Matrix(rows_.topRows(targets.rows())) : Matrix();
    learning::ValidatedLearner validated = naming_source([&] {
      return learning::train_validated(
          methods_for(plan_, result_.model.inputs, task, seed_), defect_rows.size() > 0 ? defect_rows : rows_,
          targets, {seed_, task.knows_position ? &located_rows_ : nullptr, stage, progress_});
    });
    const learning::Trial& chosen = validated.choice.trials[validated.choice.method];
    estimator.method = chosen.method;
    estimator.settings = chosen.settings;
    estimator.learner = std::move(validated.learner);
    result_.model.estimators.push_back(std::move(estimator));
    result_.summaries.push_back({validated.choice.trials, validated.scheme, validated.fit_seconds});
    held_out_.push_back({validated.held_out, validated.held_out_outputs});
  }

  void learn_numbers(const std::vector<std::string>& names, const std::string& stage) {
    Targets targets = number_targets(defect_cases_, names);
    targets.groups =
        plan_.hold_out == "label"
            ? naming_source([&] { return class_targets(defect_cases_, classes_of(defect_cases_)); }).classes
            : groups_of_first(defect_count_);
    Estimator estimator;
    for (const std::string& name : names) estimator.numbers.push_back({name, infinity, -infinity});
    estimator.widen_ranges(targets.numbers);
    learn(std::move(estimator), targets, stage);
    if (result_.model.estimators.back().is_locator()) pass_on_positions(targets.numbers);
  }

  /// Later estimators train at the true x, and are tested at the x that the locator finds.
  void pass_on_positions(const Matrix& true_x) {
    const Index last = rows_.cols() - 1;
    rows_.rightCols(1) = result_.model.estimators.back().learner.predict(rows_);
    located_rows_ = rows_;
    rows_.topRightCorner(defect_count_, 1) = true_x;
    const HeldOut& held_out = held_out_.back();
    for (Index i = 0; i < held_out.outputs.rows(); ++i)
      located_rows_(held_out.rows[i], last) = held_out.outputs(i, 0);
  }

  void learn_classes() {
    Estimator estimator{.classes = classes_of(signals_.cases)};
    Targets targets = class_targets(signals_.cases, estimator.classes);
    targets.groups = grouping_.groups;
    learn(std::move(estimator), targets, "classifying");
    result_.model.estimators.back().sharpness =
        learning::fit_sharpness(held_out_.back().outputs, targets.select(held_out_.back().rows).classes);
  }

  void learn_familiarity() {
    Model& model = result_.model;
    learning::ScanView::Options view = model.inputs.view();
    view.baseline = model.baseline();
    const Targets specimens{.numbers = Matrix(defect_count_, 0), .groups = groups_of_first(defect_count_)};
    model.familiarity = Familiarity(view, rows_, specimens, !model.inputs.uses_whole_readings, seed_);
  }

  /// Fits an estimator's intervals to its held-out errors, and scores its held-out answers.
  void calibrate(Estimator& estimator, const HeldOut& held_out) {
    std::vector<CaseInfo> cases;
    std::vector<Answer> answers(held_out.rows.size());
    for (Index i = 0; i < std::ssize(answers); ++i) {
      cases.push_back(signals_.cases[held_out.rows[i]]);
      estimator.explain(held_out.outputs.row(i), answers[i]);
    }
    const Matrix clues = estimator.numbers.empty() ? Matrix() : error_clues(held_out.rows);
    for (Index j = 0; j < std::ssize(estimator.numbers); ++j) {
      PredictedNumber& number = estimator.numbers[j];
      const Matrix errors = held_out.outputs.col(j) - number_targets(cases, {number.name}).numbers;
      number.band = learning::ErrorBand::around(errors.transpose(), clues);
      for (Index i = 0; i < std::ssize(answers); ++i)
        number.add_interval(clues.row(i), answers[i].numbers[j]);
    }
    Scores scores = score(answers, cases, estimator.classes);
    result_.validation.classes = std::move(scores.classes);
    for (NumberScore& number : scores.numbers) result_.validation.numbers.push_back(std::move(number));
  }

  [[nodiscard]] Matrix error_clues(const learning::Indices& rows) const {
    const std::vector<Answer> answers = result_.model.estimate(learning::select_rows(rows_, rows));
    Matrix clues(std::ssize(rows), result_.model.error_clues(answers.at(0)).size());
    for (Index i = 0; i < clues.rows(); ++i) clues.row(i) = result_.model.error_clues(answers[i]);
    return clues;
  }

  void learn_sizing(const TargetNames& targets) {
    std::vector<SizingPlan> plans = plan_.sizing;
    if (plans.empty() && targets.label) plans = sizing_series(defect_cases_, targets.sizes);
    if (plans.empty()) return;
    const Matrix peaks = scan_peaks(result_.model.inputs, signals_, result_.model.ignores_offsets());
    for (const SizingPlan& plan : plans) {
      if (!plan.classes.empty() && !targets.label)
        throw InputError("the sizing of {} names classes, so 'label' must be among the targets", plan.target);
      for (SizingFit& fit : fit_sizing(plan, peaks, defect_cases_)) {
        if (fit.is_used) result_.model.sizing.push_back(fit.sizing);
        result_.sizing_fits.push_back(std::move(fit));
      }
    }
  }

  Signals signals_;
  const TrainingPlan& plan_;
  std::uint64_t seed_;
  const Progress& progress_;
  Index defect_count_ = 0;
  std::vector<CaseInfo> defect_cases_;
  Grouping grouping_;
  Matrix rows_;
  Matrix located_rows_;
  std::vector<HeldOut> held_out_;
  Training result_;
};

}  // namespace

double Training::fit_seconds() const {
  double seconds = 0;
  for (const EstimatorSummary& summary : summaries) seconds += summary.fit_seconds;
  return seconds;
}

Training train(Signals signals, const TrainingPlan& plan, std::uint64_t seed, const Progress& progress) {
  return Trainer(training_cases(std::move(signals)), plan, seed, progress).run();
}

const std::vector<std::string>& classes_of(const Model& model) { return model.estimators.back().classes; }

}  // namespace foucault::inverse
