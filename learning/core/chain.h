#pragma once

#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// Transforms and then a classifier or a regression, as one learner. The last step sees numbers that are
/// scaled to zero mean and unit variance.
class Chain : public Learner {
 public:
  template <class Step>
  Chain& then(Step step) {
    steps_.push_back({std::make_unique<Step>(std::move(step))});
    return *this;
  }

  [[nodiscard]] std::string kind() const override { return "chain"; }
  /// The transforms stay as they are, and the last step learns.
  void update(const Matrix& inputs, const Targets& targets) override;
  /// Takes out the leading steps that have a recipe, for a caller who will fit and apply them.
  std::vector<std::unique_ptr<Learner>> take_transforms();

  /// The step of a type, or null.
  template <class Step>
  [[nodiscard]] const Step* find() const {
    for (const Link& link : steps_)
      if (const auto* step = dynamic_cast<const Step*>(link.learner.get())) return step;
    return nullptr;
  }
  /// The inputs as they leave one of the steps.
  [[nodiscard]] Matrix output_of(const Learner& step, const MatrixView& inputs) const;

 private:
  struct Link {
    std::unique_ptr<Learner> learner;
    void exchange(const Archive& archive);
  };

  void fit(const Matrix& inputs, const Targets& targets) override;
  [[nodiscard]] Matrix apply(const MatrixView& inputs) const override;
  void exchange_state(const Archive& archive) override;
  [[nodiscard]] Targets scaled(Targets targets) const;

  std::vector<Link> steps_;
  Row target_mean_;
  Row target_spread_;
};

}  // namespace foucault::learning
