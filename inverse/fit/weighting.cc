#include "foucault/inverse/fit/weighting.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "foucault/inverse/fit/noise_law.h"

namespace foucault::fit {

Weighting::Weighting(const Observations& observations)
    : observations_(&observations), weights_(observations.data().size()) {
  std::vector<double> largest(observations.pool_count());
  for (const Run& run : observations.runs()) largest[run.pool()] = std::max(largest[run.pool()], run.peak);
  // The faint end of a sweep may be all noise. A trace's peaks allow for that already.
  const double knee = observations.signals().is_over_time() ? 0 : usual_knee;
  for (const Run& run : observations.runs())
    weights_.segment(2 * run.first, 2 * run.size())
        .setConstant(1 / std::hypot(run.peak, knee * largest[run.pool()]));
}

/// One less each entry's leverage: the share of its error that the offsets and the unknowns leave over.
Vector Weighting::freedoms(const Matrix& slopes) const {
  Vector left = observations_->is_read();
  for (const Offset& offset : observations_->offsets()) {
    const Vector powers = offset.weighted_shares(weights_).cwiseAbs2();
    left(offset.entries) -= powers / powers.sum();
  }
  if (slopes.cols() > 0) {
    const Matrix jacobian = columns(slopes);
    const Matrix influence = (jacobian.transpose() * jacobian).ldlt().solve(jacobian.transpose());
    left -= jacobian.cwiseProduct(influence.transpose()).rowwise().sum();
  }
  return left.cwiseMax(0).cwiseMin(1);
}

Weighting Weighting::by_scatter(const Vector& predicted, const Matrix& slopes, double least_error) const {
  const Vector rest = left_over(predicted), left = freedoms(slopes);
  std::vector<std::vector<Scatter>> pools(observations_->pool_count());
  const auto scatter_of = [&](const Run& run) {
    return Scatter{run.peak, power_in(run, rest), left.segment(2 * run.first, 2 * run.size()).sum()};
  };
  for (const Run& run : observations_->runs()) pools[run.pool()].push_back(scatter_of(run));
  std::vector<NoiseLaw> laws(pools.size());
  for (std::size_t i = 0; i < pools.size(); ++i)
    if (!pools[i].empty()) laws[i] = fitted_law(pools[i]);
  Weighting result = *this;
  for (const Run& run : observations_->runs())
    result.weights_.segment(2 * run.first, 2 * run.size())
        .setConstant(
            1 / std::hypot(std::sqrt(laws[run.pool()].variance(scatter_of(run))), least_error * run.peak));
  return result;
}

double Weighting::best_value(const Offset& offset, const Vector& difference) const {
  double sum = 0, total_weight = 0;
  for (std::size_t k = 0; k < offset.entries.size(); ++k) {
    const std::size_t i = offset.entries[k];
    sum += weights_[i] * weights_[i] * offset.shares[k] * difference[i];
    total_weight += std::pow(weights_[i] * offset.shares[k], 2);
  }
  return sum / total_weight;
}

Vector Weighting::operator()(const Vector& difference) const {
  Vector rest = difference;
  for (const Offset& offset : observations_->offsets()) {
    // Wobble and the zeros of scans act along different axes of the data, so their order does not matter.
    const double value = best_value(offset, rest);
    for (std::size_t k = 0; k < offset.entries.size(); ++k)
      rest[offset.entries[k]] -= value * offset.shares[k];
  }
  return rest.cwiseProduct(weights_).cwiseProduct(observations_->is_read());
}

Matrix Weighting::columns(const Matrix& differences) const {
  Matrix weighted(differences.rows(), differences.cols());
  for (Eigen::Index i = 0; i < differences.cols(); ++i) weighted.col(i) = (*this)(differences.col(i));
  return weighted;
}

double Weighting::peak_power() const {
  double power = 0;
  for (const Run& run : observations_->runs())
    power += run.size() * std::pow(run.peak * weights_[2 * run.first], 2);
  return power;
}

}  // namespace foucault::fit
