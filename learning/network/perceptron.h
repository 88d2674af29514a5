#pragma once

#include <vector>

#include "foucault/learning/network/jacobian.h"
#include "foucault/support/random.h"

namespace foucault::learning {

/// The arithmetic of a feed-forward network with sigmoid hidden layers and a linear output. Its weights are
/// one row that holds, layer by layer, an inputs × units matrix and then the units' thresholds.
class Perceptron {
 public:
  /// The number of inputs, of units in each hidden layer, and of outputs.
  explicit Perceptron(Indices sizes);

  [[nodiscard]] Index weight_count() const { return offsets_.back(); }
  [[nodiscard]] Row initial_weights(double input_variance, Random& random) const;

  /// The inputs and then each layer's outputs.
  [[nodiscard]] std::vector<Matrix> forward(const Row& weights, const MatrixView& inputs) const;
  /// Of the sum of `slopes` × outputs for each example, given the `layers` of a forward pass.
  [[nodiscard]] Jacobian jacobian(const Row& weights, std::vector<Matrix> layers, Matrix slopes) const;

 private:
  [[nodiscard]] std::size_t layer_count() const { return sizes_.size() - 1; }
  [[nodiscard]] Eigen::Map<const Matrix> layer_weights(const Row& weights, std::size_t layer) const;

  Indices sizes_;
  Indices offsets_{0};
};

}  // namespace foucault::learning
