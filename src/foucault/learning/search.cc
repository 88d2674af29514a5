#include "foucault/learning/search.h"

#include <algorithm>
#include <set>

#include "foucault/learning/calibration.h"
#include "foucault/learning/splits.h"
#include "foucault/support/numbers.h"
#include "foucault/support/parallel.h"

namespace foucault::learning {
namespace {

/// How one setting did on each example while that was held out.
struct Outcome {
  Settings settings;
  Row errors;
  Row losses;  ///< For classes the Brier score, which still tells settings apart that make the same errors.
};

/// Whether the challenger's mean is lower by more than so many standard errors of the difference.
bool is_clearly_lower(const Row& challenger, const Row& holder, double standard_errors) {
  const Row gain = holder - challenger;
  const double standard_error = (gain.array() - gain.mean()).matrix().norm() / (gain.size() - 1);
  return gain.mean() > standard_errors * standard_error;
}

Settings first_settings(const Method& method) {
  Settings settings;
  for (const Knob& knob : method.knobs) settings[knob.name] = knob.values.at(0);
  return settings;
}

class Tuner {
 public:
  Tuner(const Matrix& inputs, const Targets& targets, std::vector<Split> folds)
      : inputs_(inputs), targets_(targets), folds_(std::move(folds)) {}

  /// One knob at a time, and once more round if that changed anything.
  [[nodiscard]] Outcome tune(const Method& method) const {
    Outcome best = evaluate(method, first_settings(method));
    std::set<Settings> tried{best.settings};
    for (int round = 0; round < (method.is_slow ? 1 : 2); ++round)
      for (const Knob& knob : method.knobs)
        for (const double value : knob.values) {
          Settings settings = best.settings;
          settings[knob.name] = value;
          if (best.losses.mean() < negligible_loss || !tried.insert(settings).second) continue;
          Outcome outcome = evaluate(method, settings);
          if (is_clearly_lower(outcome.losses, (1 - knob.least_gain) * best.losses, 0.7))
            best = std::move(outcome);
        }
    return best;
  }

 private:
  static constexpr double negligible_loss = 1e-4;

  [[nodiscard]] Outcome evaluate(const Method& method, const Settings& settings) const {
    Matrix outputs(inputs_.rows(), targets_.columns());
    parallel_for(folds_.size(), [&](std::size_t fold) {
      const Split& split = folds_[fold];
      Chain learner = method.build(settings, std::ssize(split.training));
      learner.train(select_rows(inputs_, split.training), targets_.select(split.training));
      const Matrix predicted = learner.predict(select_rows(inputs_, split.held_out));
      for (Index i = 0; i < predicted.rows(); ++i) outputs.row(split.held_out[i]) = predicted.row(i);
    });
    Outcome outcome = targets_.are_classes() ? score_classes(outputs) : score_numbers(outputs);
    outcome.settings = settings;
    return outcome;
  }

  [[nodiscard]] Outcome score_classes(const Matrix& scores) const {
    const Matrix probabilities = softmax(fit_sharpness(scores, targets_.classes) * scores);
    Outcome outcome{.errors = Row(scores.rows())};
    outcome.losses = (probabilities - targets_.as_matrix()).rowwise().squaredNorm().transpose() / 2;
    for (Index i = 0; i < scores.rows(); ++i)
      outcome.errors[i] = largest_in_row(scores, i) == targets_.classes[i] ? 0 : 1;
    return outcome;
  }

  [[nodiscard]] Outcome score_numbers(const Matrix& predicted) const {
    Row errors = Row::Zero(predicted.rows());
    for (Index column = 0; column < predicted.cols(); ++column) {
      const double spread = std::sqrt(total_variance(Matrix(targets_.numbers.col(column)))) + 1e-300;
      errors +=
          (predicted - targets_.numbers).col(column).cwiseAbs().transpose() / (spread * predicted.cols());
    }
    return {.errors = errors, .losses = errors};
  }

  const Matrix& inputs_;
  const Targets& targets_;
  std::vector<Split> folds_;
};

}  // namespace

Choice choose_method(const std::vector<Method>& methods, const Matrix& inputs, const Targets& targets,
                     std::uint64_t seed) {
  const Method& first = methods.at(0);
  const bool is_fixed =
      methods.size() == 1 &&
      std::all_of(first.knobs.begin(), first.knobs.end(), [](const Knob& k) { return k.values.size() == 1; });
  std::vector<Split> folds = grouped_folds(targets, inputs.rows() < 300 ? 4 : 3, seed);
  if (is_fixed || folds.size() < 2) return {.trials = {{first.name, first_settings(first), not_a_number}}};

  const Tuner tuner(inputs, targets, std::move(folds));
  Choice choice;
  Row best_errors;
  for (const Method& method : methods) {
    const Outcome outcome = tuner.tune(method);
    if (choice.trials.empty() || is_clearly_lower(outcome.errors, best_errors, 1)) {
      choice.method = choice.trials.size();
      best_errors = outcome.errors;
    }
    choice.trials.push_back({method.name, outcome.settings, outcome.errors.mean()});
    if (!is_clearly_lower(Row::Zero(best_errors.size()), best_errors, 1)) break;
  }
  return choice;
}

}  // namespace foucault::learning
