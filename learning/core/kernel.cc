#include "foucault/learning/core/kernel.h"

namespace foucault::learning {

Kernel Kernel::fitted_to(const MatrixView& inputs) const {
  Kernel fitted = *this;
  if (const double variance = is_relative ? total_variance(inputs) : 0; variance > 0)
    fitted.gamma /= variance;
  fitted.is_relative = false;
  return fitted;
}

Matrix Kernel::between(const MatrixView& a, const MatrixView& b) const {
  if (type == Type::gaussian) return (-gamma * squared_distances(a, b).array()).max(-200.0).exp();
  Matrix values = times_transposed(a, b);
  if (type == Type::linear) return values;
  values = gamma * values.array() + offset;
  if (type == Type::sigmoid) {
    apply_sigmoid(values);
    return values;
  }
  Matrix power = values;
  for (int i = 1; i < degree; ++i) power.array() *= values.array();
  return power;
}

void Kernel::exchange(const Archive& archive) {
  archive("type", type);
  archive("gamma", gamma);
  archive("degree", degree);
  archive("offset", offset);
  archive.require(degree < 100);
}

Matrix squared_distances(const MatrixView& a, const MatrixView& b) {
  Matrix distances = times_transposed(a, b);
  const Row b_lengths = b.rowwise().squaredNorm().transpose();
  for (Index i = 0; i < a.rows(); ++i)
    distances.row(i) = (a.row(i).squaredNorm() + b_lengths.array() - 2 * distances.row(i).array()).max(0.0);
  return distances;
}

}  // namespace foucault::learning
