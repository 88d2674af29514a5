#include "foucault/inverse/fit/weighting.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace foucault::fit {
namespace {

/// How many readings of its own a run needs to count as much as its pool's law.
constexpr double readings_worth_of_pool = 20;

/// The share of its pool's largest peak under which a run is taken to be mostly noise, until the fit tells.
constexpr double usual_knee = 0.01;
/// What a knee must gain in deviance for each decade that it lies from there.
constexpr double deviance_per_decade = 1;

/// What a fit left over in one run.
struct Scatter {
  const Run* run = nullptr;
  double power = 0;
  double freedom = 0;  ///< Its count of real numbers, less what the fit used up of them.
};

/// The variance of a reading: constant noise, and an error that grows with the signal.
struct ErrorLaw {
  double scale = 0;
  double knee = 0;  ///< The peak at which the two are equal.

  [[nodiscard]] double variance(const Run& run) const { return scale * (knee * knee + run.peak * run.peak); }
};

/// The likeliest. It goes by freedoms, not counts: a fit passes close to the readings that weigh most, which
/// would otherwise seem the most exact and gain ever more weight.
ErrorLaw fitted_law(const std::vector<Scatter>& pool) {
  double largest = 0, freedom = 0;
  for (const Scatter& each : pool) {
    largest = std::max(largest, each.run->peak);
    freedom += each.freedom;
  }
  ErrorLaw best{0, largest};
  double least_deviance = infinity;
  for (int step = 8; step >= -32; --step) {
    const ErrorLaw shape{1, largest * std::pow(10, step / 8.0)};
    double scale = 0, deviance = deviance_per_decade * std::abs(step / 8.0 - std::log10(usual_knee));
    for (const Scatter& each : pool) {
      scale += each.power / shape.variance(*each.run) / std::max(freedom, 1.0);
      deviance += each.freedom * std::log(shape.variance(*each.run));
    }
    deviance += freedom * std::log(scale + 1e-300);
    if (deviance < least_deviance) {
      least_deviance = deviance;
      best = {scale, shape.knee};
    }
  }
  return best;
}

}  // namespace

Weighting::Weighting(const Observations& observations)
    : observations_(&observations), weights_(observations.data().size()) {
  std::vector<double> largest(observations.pool_count());
  for (const Run& run : observations.runs()) largest[run.pool()] = std::max(largest[run.pool()], run.peak);
  // The faint end of a sweep may be all noise.
  for (const Run& run : observations.runs())
    weights_.segment(2 * run.first, 2 * run.size())
        .setConstant(1 / std::hypot(run.peak, usual_knee * largest[run.pool()]));
}

/// One less each entry's leverage: the share of its error that the offsets and the unknowns leave over.
Vector Weighting::freedoms(const Matrix& slopes) const {
  Vector left = Vector::Ones(weights_.size());
  for (const Offset& offset : observations_->offsets()) {
    const Vector powers = weights_(offset.entries).cwiseAbs2();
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
  for (const Run& run : observations_->runs())
    pools[run.pool()].push_back(
        {&run, power_in(run, rest), left.segment(2 * run.first, 2 * run.size()).sum()});
  Weighting result = *this;
  for (const std::vector<Scatter>& pool : pools) {
    if (pool.empty()) continue;
    const ErrorLaw law = fitted_law(pool);
    for (const Scatter& each : pool) {
      const double variance = (each.power + readings_worth_of_pool * law.variance(*each.run)) /
                              (each.freedom + readings_worth_of_pool);
      result.weights_.segment(2 * each.run->first, 2 * each.run->size())
          .setConstant(1 / std::hypot(std::sqrt(variance), least_error * each.run->peak));
    }
  }
  return result;
}

double Weighting::best_value(const Offset& offset, const Vector& difference) const {
  double sum = 0, total_weight = 0;
  for (const std::size_t i : offset.entries) {
    sum += weights_[i] * weights_[i] * difference[i];
    total_weight += weights_[i] * weights_[i];
  }
  return sum / total_weight;
}

Vector Weighting::operator()(const Vector& difference) const {
  Vector rest = difference;
  for (const Offset& offset : observations_->offsets()) {
    const double value = best_value(offset, difference);
    for (const std::size_t i : offset.entries) rest[i] -= value;
  }
  return rest.cwiseProduct(weights_);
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
