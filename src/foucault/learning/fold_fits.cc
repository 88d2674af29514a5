#include "foucault/learning/fold_fits.h"

namespace foucault::learning {

Matrix FoldFits::outputs(const Method& method, const Settings& settings, std::size_t fold,
                         std::optional<std::size_t> hidden) {
  const std::size_t other = hidden.value_or(fold);
  const Key key{method.name, settings, fold, other};
  std::unique_lock lock(mutex_);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  // Two threads may now train the same learner, which is quicker than one of them waiting.
  lock.unlock();

  const Indices rows = common_training_rows(folds_[fold], folds_[other]);
  Chain learner = method.build(settings, std::ssize(rows));
  learner.train(select_rows(inputs_, rows), targets_.select(rows));
  const auto predict = [&](std::size_t i) {
    return learner.predict(select_rows(inputs_, folds_[i].held_out));
  };
  Matrix wanted = predict(fold);
  Matrix twin = hidden ? predict(other) : wanted;

  lock.lock();
  known_.try_emplace({method.name, settings, other, fold}, std::move(twin));
  return known_.try_emplace(key, std::move(wanted)).first->second;
}

}  // namespace foucault::learning
