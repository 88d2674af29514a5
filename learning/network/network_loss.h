#pragma once

#include <cstdint>
#include <optional>

#include "foucault/learning/core/learner.h"
#include "foucault/learning/network/perceptron.h"

namespace foucault::learning {

/// The Gauss-Newton matrix JᵀJ of a loss. With fewer residuals than weights it is kept as J and JJᵀ.
struct Curvature {
  Matrix products;
  std::optional<Jacobian> jacobian;

  /// (JᵀJ + damping I)⁻¹ gradient, given the factor of `products` with that damping.
  [[nodiscard]] Row solve(const Cholesky& factor, double damping, const Row& gradient) const;
};

struct LossAndGradient {
  double loss = 0;
  Row gradient;
};

/// A network's loss over a set of examples: half the squared error of numbers, or the cross-entropy of
/// classes. All is computed in blocks of examples, so that memory does not grow with their number.
class NetworkLoss {
 public:
  NetworkLoss(const Perceptron& network, Matrix inputs, const Targets& targets)
      : network_(network),
        inputs_(std::move(inputs)),
        wanted_(targets.as_matrix()),
        is_of_classes_(targets.are_classes()) {}

  [[nodiscard]] Index rows() const { return inputs_.rows(); }
  [[nodiscard]] double value(const Row& weights) const;
  [[nodiscard]] LossAndGradient with_gradient(const Row& weights) const;
  /// Exact while there are at most `samples_per_weight` residuals for each weight. Beyond that it is
  /// estimated from as many, so that its cost stops growing; the gradient stays exact, and so does the
  /// minimum.
  [[nodiscard]] Curvature curvature(const Row& weights, double samples_per_weight, std::uint64_t seed) const;

 private:
  /// The loss of a block's outputs, which are replaced by its derivatives by them.
  [[nodiscard]] double block_loss(Matrix& outputs, std::size_t block) const;
  [[nodiscard]] Jacobian jacobian(const Row& weights, const MatrixView& inputs, Matrix directions) const;

  const Perceptron& network_;
  Matrix inputs_;
  Matrix wanted_;
  bool is_of_classes_;
};

}  // namespace foucault::learning
