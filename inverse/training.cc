#include "foucault/inverse/training.h"

#include <algorithm>
#include <set>

#include "foucault/inverse/bench/careful_bench.h"
#include "foucault/inverse/bench/rehearsal.h"
#include "foucault/inverse/choose_inputs.h"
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

/// No more rows are needed to set a limit or a scale.
constexpr Index most_rows_for_checks = 1500;

std::size_t specimen_count(const std::vector<CaseInfo>& cases) {
  std::set<std::string_view> groups;
  for (const CaseInfo& info : cases) groups.insert(info.group.empty() ? info.name : info.group);
  return groups.size();
}

/// Defects that noise hides look like sound scans, and may outnumber them. So a class other than sound must
/// win by a margin that only one sound scan in a hundred reaches.
double margin_for_sound(const Matrix& scores, const std::vector<int>& classes, Index sound) {
  std::vector<double> leads{0};
  for (Index i = 0; i < scores.rows(); ++i)
    if (classes[i] == sound) leads.push_back(scores.row(i).maxCoeff() - scores(i, sound));
  return learning::conformal_bound(leads, 0.99);
}

Allowance allowance_for(const Signals& signals, const MeasurementEffects& stated) {
  if (bench_for(signals, stated) == Bench::careful) return Allowance::careful_bench;
  const bool is_simulation = !has_measurements(signals) && bench_for(signals, {}) == Bench::careful;
  return is_simulation ? Allowance::ideal_bench : Allowance::its_scans;
}

/// Trains a model's estimators one after the other, and then calibrates them on their held-out answers.
class Trainer {
 public:
  Trainer(Signals signals, const TrainingPlan& plan, std::uint64_t seed, const Progress& progress)
      : clean_(std::move(signals)), plan_(plan), seed_(seed), progress_(progress) {
    Model& model = result_.model;
    model.inputs = choose_inputs(clean_, plan);
    model.allowance = allowance_for(clean_, plan.effects);
    model.effects = plan.effects;
    model.seed = std::to_string(seed);
    model.trained_on = origin_word(clean_);
    result_.case_count = clean_.cases.size() * plan.effects.repeats;
    targets_ = naming_source([&] { return choose_targets(clean_.cases, plan); });
    if (model.allowance == Allowance::careful_bench) rehearse();
    signals_ = with_effects(rehearsal_ ? Signals(clean_) : std::exchange(clean_, select_cases(clean_, {})),
                            model.effects, seed);
    defect_count_ = move_sound_cases_last(signals_);
    defect_cases_.assign(signals_.cases.begin(), signals_.cases.begin() + defect_count_);
    rows_ = model.inputs.rows_of(signals_);
  }

  Training run() {
    grouping_ = group_cases(signals_, targets_.label);
    if (targets_.position) learn_numbers({position_target}, "locating");
    if (!targets_.sizes.empty()) learn_numbers(targets_.sizes, "sizing");
    if (targets_.label) learn_classes();
    learn_checks();
    for (std::size_t i = 0; i < held_out_.size(); ++i) calibrate(result_.model.estimators[i], held_out_[i]);
    naming_source([&] { return learn_sizing(); });
    add_notes();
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
      throw InputError("{}: {}", clean_.source, fault.what());
    }
  }

  /// Settles the careful bench's effects, and how wobble is shrunk.
  void rehearse() {
    Model& model = result_.model;
    model.effects = on_careful_bench(clean_, plan_.effects);
    result_.draws = careful_draws(result_.case_count, specimen_count(clean_.cases), clean_.values_per_case());
    model.effects.repeats *= result_.draws;
    const Index defects = move_sound_cases_last(clean_);
    rehearsal_.emplace(clean_, defects, model.effects, seed_);
    if (!model.inputs.uses_whole_readings)
      model.inputs.wobble_filter = rehearsal_->wobble_filter(model.inputs);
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
    for (const std::string& name : names) {
      PredictedNumber& number = estimator.numbers.emplace_back(PredictedNumber{name, infinity, -infinity});
      number.possible = possible_values(defect_cases_, name);
      if (is_defect_size(name)) number.relative_error = result_.model.effects.defect_size;
    }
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
    Estimator& classifier = result_.model.estimators.back();
    const HeldOut& held_out = held_out_.back();
    const std::vector<int> classes = targets.select(held_out.rows).classes;
    classifier.sharpness = learning::fit_sharpness(held_out.outputs, classes);
    if (const auto sound = classifier.sound_class(); sound && rehearsal_)
      classifier.sound_margin = margin_for_sound(held_out.outputs, classes, *sound);
  }

  void learn_checks() {
    Model& model = result_.model;
    const bool is_of_defects = !model.inputs.uses_whole_readings;
    const learning::Indices chosen =
        learning::random_subset(learning::all_rows(defect_count_), most_rows_for_checks, seed_);
    const Matrix defects = learning::select_rows(located_rows_.size() > 0 ? located_rows_ : rows_, chosen);
    Matrix sound =
        rehearsal_ && is_of_defects
            ? rehearsal_->sound_rows(model.inputs)
            : Matrix(rows_.bottomRows(std::min(rows_.rows() - defect_count_, most_rows_for_checks)));

    learning::ScanView::Options view = model.inputs.view();
    view.baseline = model.baseline();
    const Targets specimens{.numbers = Matrix(defect_count_, 0), .groups = groups_of_first(defect_count_)};
    Familiarity::Options options{.can_be_sound = is_of_defects, .seed = seed_};
    if (rehearsal_) options.least_residual_limit = 1e-9;
    model.familiarity = rehearsal_ && is_of_defects
                            ? Familiarity(view, learning::stacked({rows_, sound}), specimens, options)
                            : Familiarity(view, rows_, specimens, options);
    if (!is_of_defects) return;

    std::vector<Exemplars::Match> sound_matches;
    if (rehearsal_) {
      learn_exemplars(*rehearsal_, defects, specimens.select(chosen).groups);
      if (model.locates()) sound.rightCols(1) = model.estimators.front().learner.predict(sound);
      sound_matches = model.exemplars.match(model.inputs, sound);
    }
    model.clarity = Clarity(model.inputs, defects, sound, sound_matches);
  }

  void learn_exemplars(const Rehearsal& rehearsal, const Matrix& defects, const std::vector<int>& groups) {
    Model& model = result_.model;
    std::optional<double> centre;
    if (model.locates() && model.inputs.z_mm.empty())
      centre = model.estimators.front().numbers.front().middle();
    model.exemplars = Exemplars(model.baseline(), centre);
    const Rehearsal::Sample sample = rehearsal.exemplars(model.inputs, Exemplars::count_for(rows_.cols()));
    model.exemplars.add(model.inputs, sample.rows);
    std::vector<int> own_groups;
    for (const std::size_t original : sample.originals)
      if (!groups.empty()) own_groups.push_back(grouping_.groups[original * model.effects.repeats]);
    model.exemplars.calibrate(model.inputs, defects, groups, own_groups);
  }

  /// Fits an estimator's intervals to its held-out errors, and scores its held-out answers.
  void calibrate(Estimator& estimator, const HeldOut& held_out) {
    const Model& model = result_.model;
    const std::vector<Answer> final_answers = model.estimate(learning::select_rows(rows_, held_out.rows));
    Matrix clues(std::ssize(final_answers), model.error_clues(final_answers.at(0)).size());
    std::vector<CaseInfo> cases;
    std::vector<Answer> answers;
    for (Index i = 0; i < clues.rows(); ++i) {
      clues.row(i) = model.error_clues(final_answers[i]);
      cases.push_back(signals_.cases[held_out.rows[i]]);
      estimator.explain(held_out.outputs.row(i),
                        answers.emplace_back(Answer{.is_clear = final_answers[i].is_clear}));
    }
    for (Index j = 0; j < std::ssize(estimator.numbers); ++j) {
      PredictedNumber& number = estimator.numbers[j];
      const learning::Row estimates = held_out.outputs.col(j).transpose();
      const learning::Row truths = number_targets(cases, {number.name}).numbers.transpose();
      if (rehearsal_) number.shrinkage = Shrinkage(truths, estimates);
      const learning::Row usual =
          truths.unaryExpr([&](double truth) { return number.shrinkage.usual_estimate(truth); });
      number.band = learning::ErrorBand::around(estimates - usual, clues);
      for (Index i = 0; i < clues.rows(); ++i)
        answers[i].numbers[j] =
            number.possible.held(number.with_interval(estimates[i], number.band.half_width(clues.row(i))));
    }
    Scores scores = score(answers, cases, estimator.classes);
    result_.validation.classes = std::move(scores.classes);
    for (NumberScore& number : scores.numbers) result_.validation.numbers.push_back(std::move(number));
  }

  void add_notes() {
    std::vector<std::string>& notes = result_.notes;
    const Model& model = result_.model;
    MeasurementEffects effects = model.effects;
    effects.repeats = plan_.effects.repeats;
    if (const std::string sizes = describe(effects); !sizes.empty())
      notes.push_back(fmt::format("Measurement effects{} were added: {}.",
                                  rehearsal_ ? ", as on a careful bench," : "", sizes));
    if (rehearsal_ && !rehearsal_->knows_lift_off())
      notes.emplace_back(
          "The signals do not say how lift-off changes them, so wobble was drawn in all directions, from the "
          "base "
          "reading if there is one. Simulate them again for narrower intervals.");
    if (model.allowance == Allowance::ideal_bench)
      notes.emplace_back("The bench is taken to be ideal otherwise, so the model flags every measured scan.");
    if (model.allowance == Allowance::its_scans && !has_measurements(signals_))
      notes.emplace_back(
          "The scans do not say where they are from, and were taken for measured ones. If they are "
          "simulated, use --bench careful.");
    if (plan_.hold_out == "label")
      notes.emplace_back("Numbers were validated on whole classes that their training had left out.");
    for (const NumberScore& number : result_.validation.numbers)
      if (const std::size_t count = number.truths.size() / result_.draws; count < 20)
        notes.push_back(fmt::format(
            "The intervals of {} rest on only {} held-out cases, and may hold fewer than 90 % of new ones.",
            number.name, count));
    if (!grouping_.caveat.empty()) notes.push_back(grouping_.caveat);
  }

  void learn_sizing() {
    std::vector<SizingPlan> plans = plan_.sizing;
    if (plans.empty() && targets_.label) plans = sizing_series(defect_cases_, targets_.sizes);
    if (plans.empty()) return;
    const Matrix peaks = scan_peaks(result_.model.inputs, signals_, result_.model.ignores_offsets());
    for (const SizingPlan& plan : plans) {
      if (!plan.classes.empty() && !targets_.label)
        throw InputError("the sizing of {} names classes, so 'label' must be among the targets", plan.target);
      for (SizingFit& fit : fit_sizing(plan, result_.model.inputs, peaks, defect_cases_)) {
        if (fit.is_used) result_.model.sizing.push_back(fit.sizing);
        result_.sizing_fits.push_back(std::move(fit));
      }
    }
  }

  Signals clean_;  ///< Its cases are kept only for a rehearsal.
  const TrainingPlan& plan_;
  std::uint64_t seed_;
  const Progress& progress_;
  TargetNames targets_;
  std::optional<Rehearsal> rehearsal_;
  Signals signals_;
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
