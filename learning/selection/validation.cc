#include "foucault/learning/selection/validation.h"

#include <mutex>

#include "foucault/support/error.h"
#include "foucault/support/parallel.h"
#include "foucault/support/timing.h"

namespace foucault::learning {
namespace {

constexpr Index most_for_nesting = 300;
constexpr Index most_for_two_folds = 5000;
constexpr Index most_for_tuning = 1000;

class Validator {
 public:
  Validator(const std::vector<Method>& methods, const Matrix& inputs, const Targets& targets,
            const ValidationOptions& options)
      : methods_(methods), inputs_(inputs), targets_(targets), options_(options) {}

  ValidatedLearner run() {
    const bool is_large = inputs_.rows() > most_for_two_folds;
    std::vector<Split> folds = grouped_folds(targets_, is_large ? 10 : 5, options_.seed);
    if (folds.size() < 2) throw InputError("all cases are of one group, so none can be held out for a test");
    const bool is_nested = inputs_.rows() <= most_for_nesting || folds.size() < 5;
    if (!is_nested) folds.resize(is_large ? 1 : 2);
    step_count_ = folds.size() + 2;
    options_.progress.advance(options_.stage, 0, step_count_);

    FoldFits nested(inputs_, targets_, folds);
    const Choice choice = is_nested ? choose_method(methods_, nested) : choose_outside(folds);
    finish_step();
    std::vector<ValidatedLearner> parts(folds.size());
    parallel_for(folds.size(), [&](std::size_t i) {
      parts[i] = fit(is_nested ? choose_method(methods_, nested, i) : choice,
                     select_rows(inputs_, folds[i].training), targets_.select(folds[i].training));
      finish_step();
    });
    const bool keeps_validated = folds.size() == 1 && methods_[choice.method].is_slow;
    ValidatedLearner result = keeps_validated ? ValidatedLearner() : fit(choice, inputs_, targets_);
    Indices held_out;
    const Matrix outputs = predict_held_out(parts, folds, held_out);
    if (keeps_validated) result = std::move(parts[0]);
    result.held_out = held_out;
    result.held_out_outputs = outputs;
    result.scheme = is_nested ? fmt::format("nested {}-fold cross-validation", folds.size())
                              : fmt::format("{} cases held out of training and tuning", held_out.size());
    finish_step();
    return result;
  }

 private:
  /// On a sample of the rows that neither of one or two folds holds out.
  [[nodiscard]] Choice choose_outside(const std::vector<Split>& folds) const {
    const Indices rows =
        random_subset(common_training_rows(folds.front(), folds.back()), most_for_tuning, options_.seed);
    const Matrix inputs = select_rows(inputs_, rows);
    const Targets targets = targets_.select(rows);
    FoldFits fits(inputs, targets, grouped_folds(targets, inputs.rows() < 300 ? 4 : 3, options_.seed));
    return choose_method(methods_, fits);
  }

  [[nodiscard]] ValidatedLearner fit(const Choice& choice, const Matrix& inputs,
                                     const Targets& targets) const {
    ValidatedLearner fitted{
        methods_[choice.method].build(choice.trials[choice.method].settings, inputs.rows()), choice};
    fitted.fit_seconds = seconds_of([&] { fitted.learner.train(inputs, targets); });
    return fitted;
  }

  Matrix predict_held_out(const std::vector<ValidatedLearner>& parts, const std::vector<Split>& folds,
                          Indices& rows) const {
    const Matrix& inputs = options_.held_out_inputs != nullptr ? *options_.held_out_inputs : inputs_;
    std::vector<Matrix> outputs;
    for (std::size_t i = 0; i < folds.size(); ++i) {
      rows.insert(rows.end(), folds[i].held_out.begin(), folds[i].held_out.end());
      outputs.push_back(parts[i].learner.predict(select_rows(inputs, folds[i].held_out)));
    }
    return stacked(outputs);
  }

  void finish_step() {
    const std::scoped_lock lock(mutex_);
    options_.progress.advance(options_.stage, ++steps_done_, step_count_);
  }

  const std::vector<Method>& methods_;
  const Matrix& inputs_;
  const Targets& targets_;
  const ValidationOptions& options_;
  std::mutex mutex_;
  std::size_t steps_done_ = 0;
  std::size_t step_count_ = 0;
};

}  // namespace

ValidatedLearner train_validated(const std::vector<Method>& methods, const Matrix& inputs,
                                 const Targets& targets, const ValidationOptions& options) {
  return Validator(methods, inputs, targets, options).run();
}

}  // namespace foucault::learning
