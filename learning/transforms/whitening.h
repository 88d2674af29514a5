#pragma once

#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// Principal components, each divided by √(its variance + floor × the largest variance).
class Whitening : public Learner {
 public:
  struct Options {
    Index components = 40;  ///< At most.
    double floor = 1e-4;    ///< Keeps noise from being blown up. At 1 the inputs are little more than turned.
  };

  Whitening() = default;
  explicit Whitening(Options options) : options_(options) {}

  static LearnerEntry entry();
  /// With the floors to try. Without `most_inputs`, a floor of 1 leaves the step out.
  static MethodPart part(std::vector<double> floors, Index most_inputs = 0);

  [[nodiscard]] std::string kind() const override { return "whitening"; }
  [[nodiscard]] std::string recipe() const override;
  /// For each row, the length of what the components leave out.
  [[nodiscard]] Row residuals(const MatrixView& inputs) const;

 private:
  void fit(const Matrix& inputs, const Targets& targets) override;
  [[nodiscard]] Matrix apply(const MatrixView& inputs) const override;
  void exchange_state(const Archive& archive) override;

  Options options_;
  Row mean_;
  Matrix axes_;  ///< One a row, of unit length.
  Row gains_;
};

}  // namespace foucault::learning
