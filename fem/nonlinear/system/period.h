#pragma once

#include <vector>

#include "foucault/support/dense/products.h"

namespace foucault::nonlinear {

/// Even steps through a period of the drive. A field is a row with its value at each, and the trigonometric
/// polynomial through those gives its harmonics and its rate of change.
///
/// A spectrum is a row with the harmonics' real parts, then their imaginary parts. The mean has none; in its
/// place stands the wave that alternates from step to step.
class Period {
 public:
  /// A steady field: one instant.
  Period();
  /// Without a bias the second half of a period is the negative of the first, and the samples span only that.
  Period(double frequency_hz, int samples, bool is_biased);

  [[nodiscard]] int samples() const { return static_cast<int>(to_time_.cols()); }
  [[nodiscard]] bool is_steady() const { return samples() == 1; }
  [[nodiscard]] bool is_half() const { return orders_.front() == 1; }
  [[nodiscard]] double omega() const { return omega_; }
  [[nodiscard]] const std::vector<int>& orders() const { return orders_; }

  // These act on rows, from the right.
  [[nodiscard]] const RealRows& to_spectrum() const { return to_spectrum_; }
  [[nodiscard]] const RealRows& to_time() const { return to_time_; }
  [[nodiscard]] const RealRows& derivative() const { return derivative_; }
  /// From the samples of a coarser period to these.
  [[nodiscard]] RealRows interpolation(const Period& coarser) const;

  /// The peak phasor of each row; 0 for an order that it does not hold.
  [[nodiscard]] Eigen::VectorXcd harmonic(const RealRows& rows, int order) const;
  /// The row of one harmonic with this phasor; 0 for an order that it does not hold.
  [[nodiscard]] Eigen::RowVectorXd wave(int order, Complex phasor) const;

 private:
  double omega_ = 0;
  std::vector<int> orders_;
  RealRows to_spectrum_;
  RealRows to_time_;
  RealRows derivative_;
};

}  // namespace foucault::nonlinear
