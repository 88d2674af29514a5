#include "foucault/learning/network/perceptron.h"

namespace foucault::learning {

Perceptron::Perceptron(Indices sizes) : sizes_(std::move(sizes)) {
  for (std::size_t layer = 0; layer < layer_count(); ++layer)
    offsets_.push_back(offsets_.back() + (sizes_[layer] + 1) * sizes_[layer + 1]);
}

Eigen::Map<const Matrix> Perceptron::layer_weights(const Row& weights, std::size_t layer) const {
  return {weights.data() + offsets_[layer], sizes_[layer], sizes_[layer + 1]};
}

Row Perceptron::initial_weights(double input_variance, Random& random) const {
  Row weights(weight_count());
  for (std::size_t layer = 0; layer < layer_count(); ++layer) {
    const double variance = layer == 0 && input_variance > 0 ? input_variance : sizes_[layer];
    const Index first_threshold = offsets_[layer + 1] - sizes_[layer + 1];
    // Units start on the straight part of the sigmoid.
    for (Index i = offsets_[layer]; i < offsets_[layer + 1]; ++i)
      weights[i] = random.normal() * (i < first_threshold ? 0.5 / std::sqrt(variance) : 0.3);
  }
  return weights;
}

std::vector<Matrix> Perceptron::forward(const Row& weights, const MatrixView& inputs) const {
  std::vector<Matrix> layers;
  layers.emplace_back(inputs);
  for (std::size_t layer = 0; layer < layer_count(); ++layer) {
    Matrix outputs = times(layers.back(), layer_weights(weights, layer));
    outputs.rowwise() += weights.segment(offsets_[layer + 1] - outputs.cols(), outputs.cols());
    if (layer + 1 < layer_count()) apply_sigmoid(outputs);
    layers.push_back(std::move(outputs));
  }
  return layers;
}

Jacobian Perceptron::jacobian(const Row& weights, std::vector<Matrix> layers, Matrix slopes) const {
  std::vector<Matrix> derivatives(layer_count());
  derivatives.back() = std::move(slopes);
  for (std::size_t layer = layer_count() - 1; layer > 0; --layer) {
    derivatives[layer - 1] = times_transposed(derivatives[layer], layer_weights(weights, layer));
    derivatives[layer - 1].array() *= 1 - layers[layer].array().square();
  }
  layers.pop_back();
  return {std::move(layers), std::move(derivatives)};
}

}  // namespace foucault::learning
