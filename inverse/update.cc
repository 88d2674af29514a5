#include <algorithm>

#include "foucault/inverse/bench/careful_bench.h"
#include "foucault/inverse/bench/rehearsal.h"
#include "foucault/inverse/conform.h"
#include "foucault/inverse/effects.h"
#include "foucault/inverse/roles.h"
#include "foucault/inverse/targets.h"
#include "foucault/inverse/training.h"
#include "foucault/learning/learners/elm.h"
#include "foucault/support/error.h"
#include "foucault/support/timing.h"

namespace foucault::inverse {
namespace {

std::vector<std::string> names_of(const std::vector<PredictedNumber>& numbers) {
  std::vector<std::string> names;
  names.reserve(numbers.size());
  for (const PredictedNumber& number : numbers) names.push_back(number.name);
  return names;
}

void update_estimator(Estimator& estimator, Matrix& rows, const std::vector<CaseInfo>& cases, Index defects) {
  if (estimator.numbers.empty()) {
    for (const std::string& label : classes_of(cases))
      if (std::ranges::find(estimator.classes, label) == estimator.classes.end())
        estimator.classes.push_back(label);
    return estimator.learner.update(rows, class_targets(cases, estimator.classes));
  }
  const learning::Targets targets =
      number_targets({cases.begin(), cases.begin() + defects}, names_of(estimator.numbers));
  estimator.learner.update(rows.topRows(defects), targets);
  estimator.widen_ranges(targets.numbers);
  for (PredictedNumber& number : estimator.numbers) {
    number.possible.least = std::min(number.possible.least, number.lowest);
    number.possible.most = std::max(number.possible.most, number.highest);
  }
  if (!estimator.is_locator()) return;
  rows.rightCols(1) = estimator.learner.predict(rows);
  rows.topRightCorner(defects, 1) = targets.numbers;
}

void add_exemplars(Model& model, const Signals& clean, Index defects) {
  const Index most = Exemplars::count_for(model.inputs.series_count() * model.inputs.length());
  const Index count = std::min(defects * static_cast<Index>(model.effects.repeats), most);
  model.exemplars.add(model.inputs,
                      Rehearsal(clean, defects, model.effects, 0).exemplars(model.inputs, count).rows);
}

}  // namespace

Training update(Model model, Signals signals) {
  for (const Estimator& estimator : model.estimators)
    if (estimator.learner.find<learning::Elm>() == nullptr)
      throw InputError("a model of the method {} cannot be updated; train it with --method elm or kpca-elm",
                       estimator.method);
  signals = training_cases(std::move(signals));
  Training result{.case_count = signals.cases.size(),
                  .validation = score(model.infer(signals), signals.cases, classes_of(model)),
                  .notes = {"The scores are those of the model before the update, on the new cases. Its "
                            "confidences, intervals and sizing lines stay as they were."}};
  for (const std::string& label : classes_of(signals.cases))
    if (const std::vector<std::string>& known = classes_of(model);
        !known.empty() && std::ranges::count(known, label) == 0)
      result.notes.push_back(fmt::format("The class '{}' is new.", label));
  signals = conform(model.inputs, std::move(signals), model.ignores_offsets());
  Index defects = move_sound_cases_last(signals);
  const bool has_defects = model.inputs.uses_whole_readings || signals.cases[0].label != sound_label;
  if (has_defects && !model.exemplars.empty()) add_exemplars(model, signals, defects);
  if (model.allowance == Allowance::careful_bench && bench_for(signals, {}) == Bench::careful) {
    signals = with_effects(std::move(signals), model.effects, 0);
    result.draws = model.effects.repeats;
    defects *= static_cast<Index>(result.draws);
  }
  Matrix rows = model.inputs.rows_of(signals);
  for (Estimator& estimator : model.estimators) {
    const double seconds = seconds_of([&] { update_estimator(estimator, rows, signals.cases, defects); });
    result.summaries.push_back({.scheme = "the new cases", .fit_seconds = seconds});
  }
  if (has_defects) model.familiarity.add(rows.topRows(defects));
  result.model = std::move(model);
  return result;
}

}  // namespace foucault::inverse
