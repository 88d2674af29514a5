#pragma once

#include "foucault/inverse/fit/observations.h"

namespace foucault::fit {

/// Turns differences between data and model into the residuals whose squares are summed.
class Weighting {
 public:
  /// Before any fit: each run counts relative to its peak.
  explicit Weighting(const Observations& observations);
  Weighting(const Observations& observations, Vector weights)
      : observations_(&observations), weights_(std::move(weights)) {}

  /// From what a fit with these weights left over: each run counts by its own scatter, which is taken to be
  /// no less than `least_error` of its peak. Noisy channels and the bands where the model fails thus drop
  /// out.
  [[nodiscard]] Weighting by_scatter(const Vector& predicted, const Matrix& slopes, double least_error) const;

  /// The weighted difference, less the offsets that fit it best.
  [[nodiscard]] Vector operator()(const Vector& difference) const;
  [[nodiscard]] Matrix columns(const Matrix& differences) const;
  [[nodiscard]] Vector residual(const Vector& predicted) const {
    return (*this)(observations_->data() - predicted);
  }
  /// The residual in the units of the data.
  [[nodiscard]] Vector left_over(const Vector& predicted) const {
    return residual(predicted).cwiseQuotient(weights_);
  }

  [[nodiscard]] double best_value(const Offset& offset, const Vector& difference) const;
  [[nodiscard]] const Vector& weights() const { return weights_; }
  [[nodiscard]] const Observations& observations() const { return *observations_; }
  /// The weighted sum of squares if every reading were off by its run's peak.
  [[nodiscard]] double peak_power() const;

 private:
  [[nodiscard]] Vector freedoms(const Matrix& slopes) const;

  const Observations* observations_;
  Vector weights_;
};

/// The sum of squares of a run's entries.
inline double power_in(const Run& run, const Vector& values) {
  return values.segment(2 * run.first, 2 * run.size()).squaredNorm();
}

}  // namespace foucault::fit
