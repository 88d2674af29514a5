#pragma once

#include <cstdint>

#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// A feed-forward network with sigmoid (tanh) hidden layers and a linear output, trained by
/// Levenberg-Marquardt with weight decay.
class Network : public Learner {
 public:
  struct Options {
    Indices hidden{20, 10};
    double decay = 1e-3;  ///< The loss gains decay × |weights|² / 2.
    int iterations = 100;
    int members = 1;  ///< So many networks start from different weights, and their outputs are averaged.
    /// From 500 examples on a tenth is set aside, and training stops when its loss has not fallen for so many
    /// iterations. 0 trains on all.
    int patience = 12;
    double samples_per_weight = 4;  ///< See NetworkLoss::curvature.
    std::uint64_t seed = 0;
  };

  /// The mean loss of an example at the start and after each iteration.
  struct History {
    std::vector<double> training;  ///< With the decay.
    std::vector<double> validation;
    std::string stop_reason;
  };

  /// JᵀJ takes 8 bytes times the square of this.
  static constexpr Index max_weights = 5000;

  Network() = default;
  explicit Network(Options options) : options_(std::move(options)) {}

  static LearnerEntry entry();

  [[nodiscard]] std::string kind() const override { return "network"; }
  /// Of the first member; not saved.
  [[nodiscard]] const History& history() const { return history_; }

 private:
  void fit(const Matrix& inputs, const Targets& targets) override;
  [[nodiscard]] Matrix apply(const MatrixView& inputs) const override;
  void exchange_state(const Archive& archive) override;

  Options options_;
  Indices sizes_;
  Matrix weights_;  ///< One member a row.
  History history_;
};

}  // namespace foucault::learning
