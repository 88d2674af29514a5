#include "foucault/learning/core/kernel.h"

#include "foucault/support/vector_clones.h"

namespace foucault::learning {
namespace {

FOUCAULT_VECTOR_CLONES void products_to_distances(double* row, double own_length, const Row& lengths,
                                                  double scale) {
  const double* const others = lengths.data();
  const Index count = lengths.size();
#pragma omp simd
  for (Index j = 0; j < count; ++j) {
    const double distance = own_length + others[j] - 2 * row[j];
    row[j] = scale * (distance < 0 ? 0 : distance);
  }
}

Matrix scaled_squared_distances(const MatrixView& a, const MatrixView& b, double scale) {
  Matrix distances = times_transposed(a, b);
  const Row b_lengths = b.rowwise().squaredNorm().transpose();
  for (Index i = 0; i < a.rows(); ++i)
    products_to_distances(distances.row(i).data(), a.row(i).squaredNorm(), b_lengths, scale);
  return distances;
}

}  // namespace

Kernel Kernel::fitted_to(const MatrixView& inputs) const {
  Kernel fitted = *this;
  if (const double variance = is_relative ? total_variance(inputs) : 0; variance > 0)
    fitted.gamma /= variance;
  fitted.is_relative = false;
  return fitted;
}

Matrix Kernel::between(const MatrixView& a, const MatrixView& b) const {
  if (type == Type::gaussian) {
    Matrix values = scaled_squared_distances(a, b, -gamma);
    apply_exponential(values, -200);
    return values;
  }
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
  return scaled_squared_distances(a, b, 1);
}

}  // namespace foucault::learning
