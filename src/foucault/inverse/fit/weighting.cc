#include "foucault/inverse/fit/weighting.h"

#include <algorithm>
#include <cmath>

namespace foucault::fit {
namespace {

/// How many readings of its own a run needs to count as much as its pool's law.
constexpr double readings_worth_of_pool = 20;

/// The variance of a reading: constant noise, and an error that grows with the signal.
struct ErrorLaw {
  double scale = 0;
  double knee = 0;  ///< The peak at which the two are equal.

  [[nodiscard]] double variance(const Run& run) const { return scale * (knee * knee + run.peak * run.peak); }
};

/// By maximum likelihood.
ErrorLaw fitted_law(const std::vector<const Run*>& pool, const Vector& left_over) {
  double largest = 0, count = 0;
  for (const Run* run : pool) {
    largest = std::max(largest, run->peak);
    count += 2.0 * run->size();
  }
  ErrorLaw best{0, largest};
  double least_deviance = infinity;
  for (int step = 8; step >= -32; --step) {
    const ErrorLaw shape{1, largest * std::pow(10, step / 8.0)};
    double scale = 0, deviance = 0;
    for (const Run* run : pool) {
      scale += power_in(*run, left_over) / shape.variance(*run) / count;
      deviance += 2.0 * run->size() * std::log(shape.variance(*run));
    }
    deviance += count * std::log(scale + 1e-300);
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
        .setConstant(1 / std::hypot(run.peak, 0.01 * largest[run.pool()]));
}

Weighting::Weighting(const Observations& observations, const Vector& left_over, double least_error)
    : observations_(&observations), weights_(left_over.size()) {
  std::vector<std::vector<const Run*>> pools(observations.pool_count());
  for (const Run& run : observations.runs()) pools[run.pool()].push_back(&run);
  for (const auto& pool : pools) {
    if (pool.empty()) continue;
    const ErrorLaw law = fitted_law(pool, left_over);
    for (const Run* run : pool) {
      const double variance = (power_in(*run, left_over) + readings_worth_of_pool * law.variance(*run)) /
                              (2.0 * run->size() + readings_worth_of_pool);
      weights_.segment(2 * run->first, 2 * run->size())
          .setConstant(1 / std::hypot(std::sqrt(variance), least_error * run->peak));
    }
  }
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
