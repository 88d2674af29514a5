#include "foucault/fem/nonlinear/system/period.h"

#include <algorithm>
#include <cmath>

namespace foucault::nonlinear {

Period::Period()
    : orders_{0},
      to_spectrum_(RealRows::Ones(1, 1)),
      to_time_(to_spectrum_),
      derivative_(RealRows::Zero(1, 1)) {}

Period::Period(double frequency_hz, int samples, bool is_biased)
    : omega_(angular_frequency(frequency_hz)), to_time_(samples, samples) {
  const int count = samples / 2;
  RealRows rates = RealRows::Zero(samples, samples);
  for (int i = 0; i < count; ++i) {
    const int order = orders_.emplace_back(is_biased ? i : 2 * i + 1);
    for (int sample = 0; sample < samples; ++sample) {
      const double phase = (is_biased ? 2 : 1) * pi * sample / samples;
      to_time_(i, sample) = std::cos(order * phase);
      to_time_(count + i, sample) = order == 0 ? std::cos(count * phase) : -std::sin(order * phase);
    }
    rates(i, count + i) = order * omega_;
    rates(count + i, i) = -order * omega_;
  }
  // The alternating wave has no rate of change at the samples, so no eddy current would keep it out of the
  // metal.
  if (is_biased) rates(count, count) = count * omega_;
  to_spectrum_ = to_time_.transpose() * to_time_.rowwise().squaredNorm().cwiseInverse().asDiagonal();
  derivative_ = times(times(to_spectrum_, rates), to_time_);
}

RealRows Period::interpolation(const Period& coarser) const {
  if (coarser.samples() == samples()) return RealRows::Identity(samples(), samples());
  if (coarser.is_steady()) return RealRows::Ones(1, samples());
  const int count = std::min(samples(), coarser.samples()) / 2;
  RealRows waves = RealRows::Zero(coarser.samples(), samples());
  waves.topRows(count) = to_time_.topRows(count);
  waves.middleRows(coarser.samples() / 2, count) = to_time_.middleRows(samples() / 2, count);
  if (!is_half()) waves.row(coarser.samples() / 2).setZero();
  return times(coarser.to_spectrum_, waves);
}

Eigen::VectorXcd Period::harmonic(const RealRows& rows, int order) const {
  Eigen::VectorXcd phasors = Eigen::VectorXcd::Zero(rows.rows());
  const auto i = std::ranges::find(orders_, order) - orders_.begin();
  if (i == std::ssize(orders_)) return phasors;
  phasors.real() = rows * to_spectrum_.col(i);
  if (order > 0) phasors.imag() = rows * to_spectrum_.col(std::ssize(orders_) + i);
  return phasors;
}

Eigen::RowVectorXd Period::wave(int order, Complex phasor) const {
  const auto i = std::ranges::find(orders_, order) - orders_.begin();
  if (i == std::ssize(orders_)) return Eigen::RowVectorXd::Zero(samples());
  Eigen::RowVectorXd row = phasor.real() * to_time_.row(i);
  if (order > 0) row += phasor.imag() * to_time_.row(std::ssize(orders_) + i);
  return row;
}

}  // namespace foucault::nonlinear
