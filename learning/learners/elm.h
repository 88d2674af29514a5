#pragma once

#include <cstdint>

#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// An extreme learning machine: a fixed random sigmoid layer H, and output weights (HᵀH + ridge I)⁻¹ HᵀT.
/// It keeps HᵀH and HᵀT, so an update equals training on all examples at once, and may bring new classes.
class Elm : public Learner {
 public:
  struct Options {
    Index units = 200;  ///< With none it is ridge regression on the inputs.
    double gain = 1;    ///< The spread of what a unit receives.
    double ridge = 1e-3;
    std::uint64_t seed = 0;
  };

  Elm() = default;
  explicit Elm(Options options) : options_(options) {}

  static LearnerEntry entry();

  [[nodiscard]] std::string kind() const override { return "elm"; }
  void update(const Matrix& inputs, const Targets& targets) override;
  /// H, whose last column is constant.
  [[nodiscard]] Matrix features(const MatrixView& inputs) const;

 private:
  void fit(const Matrix& inputs, const Targets& targets) override;
  [[nodiscard]] Matrix apply(const MatrixView& inputs) const override;
  void exchange_state(const Archive& archive) override;

  Options options_;
  Matrix input_weights_;  ///< One unit a row.
  Row thresholds_;
  Matrix feature_products_;  ///< HᵀH
  Matrix target_products_;   ///< TᵀH
  Matrix output_weights_;    ///< One output a row.
};

}  // namespace foucault::learning
