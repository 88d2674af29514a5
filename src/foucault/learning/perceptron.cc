#include "foucault/learning/perceptron.h"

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

std::vector<Matrix> Perceptron::backward(const Row& weights, const std::vector<Matrix>& layers,
                                         const Matrix& slopes) const {
  std::vector<Matrix> derivatives(layer_count());
  derivatives.back() = slopes;
  for (std::size_t layer = layer_count() - 1; layer > 0; --layer) {
    derivatives[layer - 1] = times_transposed(derivatives[layer], layer_weights(weights, layer));
    derivatives[layer - 1].array() *= 1 - layers[layer].array().square();
  }
  return derivatives;
}

Row Perceptron::gradient(const Row& weights, const std::vector<Matrix>& layers, const Matrix& slopes) const {
  const std::vector<Matrix> derivatives = backward(weights, layers, slopes);
  Row result(weight_count());
  for (std::size_t layer = 0; layer < layer_count(); ++layer) {
    Eigen::Map<Matrix> part(result.data() + offsets_[layer], sizes_[layer] + 1, sizes_[layer + 1]);
    part.topRows(sizes_[layer]) = transposed_times(layers[layer], derivatives[layer]);
    part.row(sizes_[layer]) = column_means(derivatives[layer]) * static_cast<double>(slopes.rows());
  }
  return result;
}

template <class Result>
Result Perceptron::jacobian(const Row& weights, const std::vector<Matrix>& layers,
                            const Matrix& slopes) const {
  using Scalar = typename Result::Scalar;
  const std::vector<Matrix> derivatives = backward(weights, layers, slopes);
  Result rows(slopes.rows(), weight_count());
  for (std::size_t layer = 0; layer < layer_count(); ++layer) {
    const Index units = sizes_[layer + 1];
    // Products of vanishing derivatives would be subnormal in single precision, and very slow.
    const Result by_unit =
        (derivatives[layer].array().abs() > 1e-12).select(derivatives[layer], 0.0).template cast<Scalar>();
    for (Index i = 0; i < rows.rows(); ++i)
      for (Index input = 0; input <= sizes_[layer]; ++input)
        rows.row(i).segment(offsets_[layer] + input * units, units) =
            static_cast<Scalar>(input < sizes_[layer] ? layers[layer](i, input) : 1) * by_unit.row(i);
  }
  return rows;
}

template Matrix Perceptron::jacobian<Matrix>(const Row&, const std::vector<Matrix>&, const Matrix&) const;
template FloatMatrix Perceptron::jacobian<FloatMatrix>(const Row&, const std::vector<Matrix>&,
                                                       const Matrix&) const;

}  // namespace foucault::learning
