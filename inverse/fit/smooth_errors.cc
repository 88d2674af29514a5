#include "foucault/inverse/fit/smooth_errors.h"

#include <cmath>

namespace foucault::fit {
namespace {

constexpr Eigen::Index highest_rank = 40;
/// Stands for a steady field, which has no logarithm.
constexpr double steady_hz = 1e-3;
/// The channels of one probe share most of what is wrong with its model.
constexpr double correlation_of_channels = 0.7;

/// A row per reading: x, z and log frequency or time, each in units of the spread of `power` along it.
Matrix scaled_coordinates(const Observations& observations, const Vector& power) {
  const Signals& signals = observations.signals();
  Matrix places = Matrix::Zero(power.size(), 3);
  Vector along_scan = power;
  double earliest = infinity;  // a trace may pass through t = 0, where a logarithm could not
  for (const double time : signals.times_s)
    earliest = time != 0 ? std::min(earliest, std::abs(time)) : earliest;
  for (const Run& run : observations.runs())
    for (std::size_t i = 0; i < run.size(); ++i) {
      const std::size_t row = run.first + i, position = run.is_level ? 0 : run.positions[i];
      places.row(row) << signals.x_mm[position], signals.z_mm.empty() ? 0 : signals.z_mm[position],
          signals.is_over_time() ? std::asinh(signals.times_s[run.frequency] / earliest)
                                 : std::log(std::max(signals.frequencies_hz[run.frequency], steady_hz));
      if (run.is_level) along_scan[row] = 0;
    }
  for (int axis = 0; axis < 3; ++axis) {
    const Vector& mass = axis < 2 ? along_scan : power;
    const Vector share = mass / (mass.sum() + 1e-300);
    places.col(axis).array() -= share.dot(places.col(axis));
    const double spread = std::sqrt(share.dot(places.col(axis).cwiseAbs2()));
    // Eddy currents change little within a factor e of frequency, however narrow the sweep.
    places.col(axis) /= std::max(spread, axis < 2 ? 1e-6 : 1.0);
  }
  return places;
}

/// Of every reading's error with that of one reading.
Vector correlations(const Observations& observations, const Matrix& places, std::size_t row) {
  Vector values = (-0.5 * (places.rowwise() - places.row(row)).rowwise().squaredNorm()).array().exp();
  const Run* own = &observations.runs().front();
  for (const Run& run : observations.runs())
    if (run.first <= row) own = &run;
  for (const Run& run : observations.runs())
    values.segment(run.first, run.size()) *= run.is_level != own->is_level ? 0
                                             : run.channel != own->channel ? correlation_of_channels
                                                                           : 1;
  return values;
}

/// A low-rank Cholesky factor of the correlations, pivoted to be right where the power is.
Matrix correlation_factor(const Observations& observations, const Vector& power, double length) {
  const Matrix places = scaled_coordinates(observations, power) / length;
  Matrix factor(power.size(), std::min(highest_rank, power.size()));
  Vector unexplained = Vector::Ones(power.size());
  Eigen::Index rank = 0;
  for (Eigen::Index pivot = 0; rank < factor.cols(); ++rank) {
    if (power.cwiseProduct(unexplained).maxCoeff(&pivot) <= 1e-6 * power.maxCoeff()) break;
    factor.col(rank) = (correlations(observations, places, pivot) -
                        factor.leftCols(rank) * factor.row(pivot).head(rank).transpose()) /
                       std::sqrt(unexplained[pivot]);
    unexplained -= factor.col(rank).cwiseAbs2();
  }
  return factor.leftCols(rank);
}

}  // namespace

Matrix smooth_errors(const Observations& observations, const Vector& weights, const Vector& envelope,
                     double length) {
  const Vector power = envelope.cwiseProduct(weights).reshaped(2, Eigen::AutoSize).colwise().squaredNorm();
  const Matrix factor = correlation_factor(observations, power, length);
  Matrix errors(envelope.size(), 2 * factor.cols());
  for (Eigen::Index column = 0; column < factor.cols(); ++column)
    for (Eigen::Index row = 0; row < factor.rows(); ++row) {
      const Complex value = complex_at(envelope, row) * factor(row, column);
      errors.block<2, 2>(2 * row, 2 * column) << value.real(), -value.imag(), value.imag(), value.real();
    }
  return errors;
}

Matrix smooth_errors(const Weighting& weighting, const Vector& envelope, double length) {
  return weighting.columns(smooth_errors(weighting.observations(), weighting.weights(), envelope, length));
}

}  // namespace foucault::fit
