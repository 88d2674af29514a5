#include "foucault/learning/network/network_loss.h"

#include "foucault/learning/selection/splits.h"
#include "foucault/support/parallel.h"

namespace foucault::learning {
namespace {

/// Which rows of the Jacobian to form: for each an example and a combination of its outputs.
struct ResidualSample {
  Indices examples;
  Matrix directions;
};

ResidualSample every_residual(Index examples, Index outputs) {
  ResidualSample sample{.directions = Matrix::Zero(examples * outputs, outputs)};
  for (Index i = 0; i < examples * outputs; ++i) {
    sample.examples.push_back(i / outputs);
    sample.directions(i, i % outputs) = 1;
  }
  return sample;
}

/// Random signs mix all outputs of an example into one row whose expected JᵀJ is that of them all.
ResidualSample random_residuals(Index examples, Index outputs, Index count, std::uint64_t seed) {
  Random random(seed, 1);
  const Indices chosen = random_subset(all_rows(examples), count, seed);
  count -= count % std::ssize(chosen);
  const double weight = std::sqrt(static_cast<double>(examples) / count);
  ResidualSample sample{.directions = Matrix(count, outputs)};
  for (Index i = 0; i < count; ++i) {
    sample.examples.push_back(chosen[i % chosen.size()]);
    for (double& entry : sample.directions.row(i)) entry = random.below(2) == 0 ? weight : -weight;
  }
  return sample;
}

}  // namespace

Row Curvature::solve(const Cholesky& factor, double damping, const Row& gradient) const {
  if (!jacobian) return factor.solve_rows(gradient);
  // Woodbury's identity
  return (gradient - jacobian->weighted_sum(factor.solve_rows(jacobian->along(gradient)))) / damping;
}

double NetworkLoss::block_loss(Matrix& outputs, std::size_t block) const {
  const MatrixView wanted = row_block(wanted_, block);
  if (!is_of_classes_) return (outputs -= wanted).squaredNorm() / 2;
  outputs = softmax(std::move(outputs));
  const double loss = -outputs.cwiseProduct(wanted).rowwise().sum().array().log().sum();
  outputs -= wanted;
  return loss;
}

double NetworkLoss::value(const Row& weights) const {
  return parallel_sum(block_count(rows()), [&](std::size_t block) -> Matrix {
    return Matrix::Constant(1, 1,
                            block_loss(network_.forward(weights, row_block(inputs_, block)).back(), block));
  })(0, 0);
}

LossAndGradient NetworkLoss::with_gradient(const Row& weights) const {
  const Matrix sums = parallel_sum(block_count(rows()), [&](std::size_t block) {
    std::vector<Matrix> layers = network_.forward(weights, row_block(inputs_, block));
    Matrix terms(1, 1 + weights.size());
    terms(0, 0) = block_loss(layers.back(), block);
    Matrix slopes = std::move(layers.back());
    const Jacobian by_weights = network_.jacobian(weights, std::move(layers), std::move(slopes));
    terms.rightCols(weights.size()) = by_weights.weighted_sum(Row::Ones(by_weights.rows()));
    return terms;
  });
  return {sums(0, 0), sums.rightCols(weights.size())};
}

Jacobian NetworkLoss::jacobian(const Row& weights, const MatrixView& inputs, Matrix directions) const {
  std::vector<Matrix> layers = network_.forward(weights, inputs);
  if (is_of_classes_) {
    // The cross-entropy's curvature is diag(p) − p pᵀ = L Lᵀ, with L = diag(√p) − p √pᵀ.
    const Matrix probabilities = softmax(layers.back());
    directions.array() *= probabilities.array().sqrt();
    for (Index i = 0; i < directions.rows(); ++i)
      directions.row(i) -= directions.row(i).sum() * probabilities.row(i);
  }
  return network_.jacobian(weights, std::move(layers), std::move(directions));
}

Curvature NetworkLoss::curvature(const Row& weights, double samples_per_weight, std::uint64_t seed) const {
  const Index size = weights.size();
  const auto budget = static_cast<Index>(samples_per_weight * size);
  const ResidualSample sample = wanted_.size() <= budget
                                    ? every_residual(rows(), wanted_.cols())
                                    : random_residuals(rows(), wanted_.cols(), budget, seed);
  const Matrix inputs = select_rows(inputs_, sample.examples);
  if (inputs.rows() < size) {
    Jacobian factors = jacobian(weights, inputs, sample.directions);
    Matrix products = factors.gram();
    return {std::move(products), std::move(factors)};
  }
  // The curvature only steers, so single precision serves. The lanes fix the order of the sum.
  const std::size_t blocks = block_count(inputs.rows());
  std::vector<FloatRows> lanes(std::min<std::size_t>((blocks + 1) / 2, 4));
  parallel_for(lanes.size(), [&](std::size_t lane) {
    lanes[lane] = FloatRows::Zero(size, size);
    for (std::size_t block = lane; block < blocks; block += lanes.size())
      add_column_products(
          jacobian(weights, row_block(inputs, block), row_block(sample.directions, block)).written_out(),
          lanes[lane]);
  });
  for (std::size_t lane = 1; lane < lanes.size(); ++lane) lanes[0] += lanes[lane];
  return {.products = lanes[0].cast<double>()};
}

}  // namespace foucault::learning
