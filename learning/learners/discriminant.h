#pragma once

#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// Fisher's linear discriminant with equal priors. The classes' common covariance S is shrunk to
/// (1 − shrinkage) S + shrinkage × mean variance × I, so it works with more inputs than examples.
class Discriminant : public Learner {
 public:
  struct Options {
    double shrinkage = 0.1;
  };

  Discriminant() = default;
  explicit Discriminant(Options options) : options_(options) {}

  static LearnerEntry entry();

  [[nodiscard]] std::string kind() const override { return "discriminant"; }

 private:
  void fit(const Matrix& inputs, const Targets& targets) override;
  [[nodiscard]] Matrix apply(const MatrixView& inputs) const override;
  void exchange_state(const Archive& archive) override;

  Options options_;
  Matrix weights_;  ///< One class a row.
  Row thresholds_;
};

}  // namespace foucault::learning
