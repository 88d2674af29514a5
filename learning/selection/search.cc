#include "foucault/learning/selection/search.h"

#include <algorithm>
#include <set>

#include "foucault/learning/selection/calibration.h"
#include "foucault/support/numbers.h"
#include "foucault/support/parallel.h"

namespace foucault::learning {
namespace {

/// No setting is tried to improve on this.
constexpr double negligible_loss = 1e-4;
/// No method is tried to improve on this, as signals are seldom known better.
constexpr double negligible_error = 1e-3;

/// How one setting did on each example while that was held out.
struct Outcome {
  Settings settings;
  Row errors;
  Row losses;  ///< For classes the Brier score, which still tells settings apart that make the same errors.
};

Outcome score_classes(const Matrix& scores, const Targets& targets) {
  const Matrix probabilities = softmax(fit_sharpness(scores, targets.classes) * scores);
  Outcome outcome{.errors = Row(scores.rows())};
  outcome.losses = (probabilities - targets.as_matrix()).rowwise().squaredNorm().transpose() / 2;
  for (Index i = 0; i < scores.rows(); ++i)
    outcome.errors[i] = largest_in_row(scores, i) == targets.classes[i] ? 0 : 1;
  return outcome;
}

Outcome score_numbers(const Matrix& predicted, const Targets& targets, const Row& spreads) {
  const Matrix shares = (predicted - targets.numbers).array().abs().rowwise() / spreads.array();
  const Row errors = shares.rowwise().mean().transpose();
  return {.errors = errors, .losses = errors};
}

/// Whether the challenger's mean is lower by more than so many standard errors of the difference.
bool is_clearly_lower(const Row& challenger, const Row& holder, double standard_errors) {
  const Row gain = holder - challenger;
  const double standard_error = (gain.array() - gain.mean()).matrix().norm() / (gain.size() - 1);
  return gain.mean() > standard_errors * standard_error;
}

Settings first_settings(const Method& method, const Settings& rival = {}) {
  Settings settings;
  for (const Knob& knob : method.knobs) {
    const auto found = rival.find(knob.name);
    const bool inherits =
        knob.is_inherited && found != rival.end() && std::ranges::count(knob.values, found->second) > 0;
    settings[knob.name] = inherits ? found->second : knob.values.at(0);
  }
  return settings;
}

/// The neighbours of the hidden fold come first, as their own searches begin with the same learners.
std::vector<std::size_t> visible_folds(std::size_t count, std::optional<std::size_t> hidden) {
  std::vector<std::size_t> folds;
  for (std::size_t i = hidden ? 1 : 0; i < count; ++i)
    folds.push_back((hidden.value_or(0) + (i % 2 == 1 ? (i + 1) / 2 : count - i / 2)) % count);
  return folds;
}

class Tuner {
 public:
  Tuner(FoldFits& fits, std::optional<std::size_t> hidden)
      : fits_(fits), hidden_(hidden), folds_(visible_folds(fits.folds().size(), hidden)) {
    const Matrix numbers = targets_of_first(folds_.size()).numbers;
    if (numbers.size() > 0) spreads_ = column_spreads(numbers);
  }

  [[nodiscard]] bool can_validate() const { return folds_.size() >= 2; }

  /// One knob at a time. A slow method gets one round, and none if it starts far behind its rival. The others
  /// get a second while they can catch up.
  [[nodiscard]] Outcome tune(const Method& method, const Outcome& rival) const {
    const double rival_error = rival.errors.size() > 0 ? rival.errors.mean() : infinity;
    Outcome best = evaluate(method, first_settings(method, rival.settings), folds_.size());
    std::set<Settings> tried{best.settings};
    if (!method.is_slow || best.errors.mean() <= 4 * rival_error)
      for (const Knob& knob : method.knobs) turn(method, knob, tried, best);
    if (!method.is_slow && best.errors.mean() <= 2 * rival_error)
      for (const Knob& knob : method.knobs) turn(method, knob, tried, best);
    return best;
  }

 private:
  /// Most values lose, so each first runs a heat on half of the folds.
  void turn(const Method& method, const Knob& knob, std::set<Settings>& tried, Outcome& best) const {
    if (best.losses.mean() < negligible_loss) return;
    std::vector<Outcome> heats;
    for (const double value : knob.values) {
      Settings settings = best.settings;
      settings[knob.name] = value;
      if (tried.insert(settings).second) heats.push_back({std::move(settings)});
    }
    parallel_for(heats.size(),
                 [&](std::size_t i) { heats[i] = evaluate(method, heats[i].settings, folds_.size() / 2); });
    const double to_beat = 1 - knob.least_gain;
    for (const Outcome& heat : heats) {
      if (best.losses.mean() < negligible_loss) return;
      // Scored anew, as the loss of classes depends on how many examples calibrate it.
      const Outcome own_heat = evaluate(method, best.settings, folds_.size() / 2);
      if (is_clearly_lower(to_beat * own_heat.losses, heat.losses, 0.5)) continue;
      Outcome outcome = evaluate(method, heat.settings, folds_.size());
      if (is_clearly_lower(outcome.losses, to_beat * best.losses, 0.7)) best = std::move(outcome);
    }
  }

  [[nodiscard]] Outcome evaluate(const Method& method, const Settings& settings,
                                 std::size_t fold_count) const {
    std::vector<Matrix> parts(fold_count);
    parallel_for(fold_count,
                 [&](std::size_t i) { parts[i] = fits_.outputs(method, settings, folds_[i], hidden_); });
    const Targets targets = targets_of_first(fold_count);
    Outcome outcome = targets.are_classes() ? score_classes(stacked(parts), targets)
                                            : score_numbers(stacked(parts), targets, spreads_);
    outcome.settings = settings;
    return outcome;
  }

  [[nodiscard]] Targets targets_of_first(std::size_t fold_count) const {
    Indices rows;
    for (std::size_t i = 0; i < fold_count; ++i) {
      const Indices& held_out = fits_.folds()[folds_[i]].held_out;
      rows.insert(rows.end(), held_out.begin(), held_out.end());
    }
    return fits_.targets().select(rows);
  }

  FoldFits& fits_;
  std::optional<std::size_t> hidden_;
  std::vector<std::size_t> folds_;
  Row spreads_;
};

}  // namespace

Choice choose_method(const std::vector<Method>& methods, FoldFits& fits, std::optional<std::size_t> hidden) {
  const Method& first = methods.at(0);
  const bool is_fixed =
      methods.size() == 1 &&
      std::all_of(first.knobs.begin(), first.knobs.end(), [](const Knob& k) { return k.values.size() == 1; });
  const Tuner tuner(fits, hidden);
  if (is_fixed || !tuner.can_validate())
    return {.trials = {{first.name, first_settings(first), not_a_number}}};

  Choice choice;
  Outcome best;
  for (const Method& method : methods) {
    const Outcome outcome = tuner.tune(method, best);
    if (choice.trials.empty() || is_clearly_lower(outcome.errors, best.errors, 1)) {
      choice.method = choice.trials.size();
      best = outcome;
    }
    choice.trials.push_back({method.name, outcome.settings, outcome.errors.mean()});
    if (!is_clearly_lower(Row::Constant(best.errors.size(), negligible_error), best.errors, 1)) break;
  }
  return choice;
}

}  // namespace foucault::learning
