#include "foucault/learning/core/chain.h"

#include "foucault/learning/core/learner_entry.h"

namespace foucault::learning {

void Chain::Link::exchange(const Archive& archive) {
  std::string name = learner ? learner->kind() : "";
  archive("kind", name);
  if (archive.is_loading()) learner = blank_learner(name);
  learner->exchange(archive);
}

void Chain::fit(const Matrix& inputs, const Targets& targets) {
  if (targets.numbers.size() > 0) {
    target_mean_ = column_means(targets.numbers);
    target_spread_ = column_spreads(targets.numbers);
  }
  const Targets scaled_targets = scaled(targets);
  Matrix transformed;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const Matrix& current = i == 0 ? inputs : transformed;
    steps_[i].learner->train(current, scaled_targets);
    if (i + 1 < steps_.size()) transformed = steps_[i].learner->predict(current);
  }
}

void Chain::update(const Matrix& inputs, const Targets& targets) {
  const std::size_t last = steps_.size() - 1;
  steps_.at(last).learner->update(last == 0 ? inputs : output_of(*steps_[last - 1].learner, inputs),
                                  scaled(targets));
}

std::vector<std::unique_ptr<Learner>> Chain::take_transforms() {
  std::vector<std::unique_ptr<Learner>> transforms;
  for (; steps_.size() > 1 && !steps_.front().learner->recipe().empty(); steps_.erase(steps_.begin()))
    transforms.push_back(std::move(steps_.front().learner));
  return transforms;
}

Targets Chain::scaled(Targets targets) const {
  if (targets.numbers.size() > 0)
    targets.numbers = minus_row(targets.numbers, target_mean_).array().rowwise() / target_spread_.array();
  return targets;
}

Matrix Chain::output_of(const Learner& step, const MatrixView& inputs) const {
  Matrix current = steps_.at(0).learner->predict(inputs);
  for (std::size_t i = 1; steps_[i - 1].learner.get() != &step; ++i)
    current = steps_.at(i).learner->predict(current);
  return current;
}

Matrix Chain::apply(const MatrixView& inputs) const {
  Matrix outputs = output_of(*steps_.back().learner, inputs);
  if (target_mean_.size() == 0) return outputs;
  return minus_row(outputs, -target_mean_.cwiseQuotient(target_spread_)).array().rowwise() *
         target_spread_.array();
}

void Chain::exchange_state(const Archive& archive) {
  archive.list("steps", steps_);
  archive("target_mean", target_mean_);
  archive("target_spread", target_spread_);
  archive.require(!steps_.empty() && target_mean_.size() == target_spread_.size());
}

}  // namespace foucault::learning
