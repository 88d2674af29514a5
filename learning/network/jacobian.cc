#include "foucault/learning/network/jacobian.h"

namespace foucault::learning {

Index Jacobian::weight_count() const {
  Index count = 0;
  for (std::size_t layer = 0; layer < by_units.size(); ++layer)
    count += (received[layer].cols() + 1) * by_units[layer].cols();
  return count;
}

Row Jacobian::along(const Row& change) const {
  Row result = Row::Zero(rows());
  const double* next = change.data();
  for (std::size_t layer = 0; layer < by_units.size(); ++layer) {
    const Index inputs = received[layer].cols();
    const Eigen::Map<const Matrix> part(next, inputs + 1, by_units[layer].cols());
    const Matrix unit_changes = times(received[layer], part.topRows(inputs)).rowwise() + part.row(inputs);
    result += unit_changes.cwiseProduct(by_units[layer]).rowwise().sum().transpose();
    next += part.size();
  }
  return result;
}

Row Jacobian::weighted_sum(const Row& shares) const {
  Row result(weight_count());
  double* next = result.data();
  for (std::size_t layer = 0; layer < by_units.size(); ++layer) {
    const Index inputs = received[layer].cols();
    const Matrix weighted = shares.asDiagonal() * by_units[layer];
    Eigen::Map<Matrix> part(next, inputs + 1, weighted.cols());
    part.topRows(inputs) = transposed_times(received[layer], weighted);
    part.row(inputs) = column_means(weighted) * static_cast<double>(rows());
    next += part.size();
  }
  return result;
}

Matrix Jacobian::gram() const {
  Matrix sum = Matrix::Zero(rows(), rows());
  for (std::size_t layer = 0; layer < by_units.size(); ++layer)
    sum.array() += (row_products(received[layer]).array() + 1) * row_products(by_units[layer]).array();
  return sum;
}

FloatRows Jacobian::written_out() const {
  FloatRows result(rows(), weight_count());
  Index first = 0;
  for (std::size_t layer = 0; layer < by_units.size(); ++layer) {
    const Index inputs = received[layer].cols();
    const Index units = by_units[layer].cols();
    // Products of vanishing derivatives would be subnormal in single precision, and very slow.
    const FloatRows by_unit =
        (by_units[layer].array().abs() > 1e-12).select(by_units[layer], 0.0).cast<float>();
    for (Index i = 0; i < rows(); ++i) {
      float* entry = &result(i, first);
      const float* derivatives = &by_unit(i, 0);
      for (Index input = 0; input <= inputs; ++input, entry += units) {
        const auto factor = static_cast<float>(input < inputs ? received[layer](i, input) : 1);
#pragma omp simd
        for (Index unit = 0; unit < units; ++unit) entry[unit] = factor * derivatives[unit];
      }
    }
    first += (inputs + 1) * units;
  }
  return result;
}

}  // namespace foucault::learning
