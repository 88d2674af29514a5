#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "foucault/inverse/fit/forward_model.h"

namespace foucault::fit {

/// A forward model that solves nothing: it interpolates simulated cases with Gaussian radial functions.
/// A fifth of the cases is kept out to measure its error, which fits count in their intervals.
class Surrogate final : public ForwardModel {
 public:
  /// One `readings` per point, simulated to `tolerance`. Too few cases, or cases that leave part of a
  /// range uncovered, are an InputError that names `source`.
  Surrogate(std::vector<Range> unknowns, const std::vector<Point>& points,
            const std::vector<Readings>& readings, double tolerance, const std::string& source);

  /// No more cases are used: the cost of building grows with their cube.
  static constexpr std::size_t most_cases = 2500;

  /// On the cases kept out: the RMS error over the RMS of the readings' variation.
  [[nodiscard]] double measured_error() const { return measured_error_; }

  [[nodiscard]] const std::vector<Range>& unknowns() const override { return unknowns_; }
  [[nodiscard]] double tolerance() const override { return tolerance_; }
  [[nodiscard]] std::vector<Readings> survey(std::span<const Point> points) const override;
  [[nodiscard]] std::vector<Readings> around(const Point& centre, std::span<const Point> nearby,
                                             Accuracy accuracy) const override;
  [[nodiscard]] std::vector<Readings> error_samples(const Point& point) const override;

 private:
  std::vector<Range> unknowns_;
  double tolerance_;
  double measured_error_ = 0;
  // Points are columns, and so are readings: base, then delta, as pairs of real and imaginary parts.
  Eigen::VectorXd lengths_;
  Eigen::MatrixXd centres_;
  Eigen::VectorXd mean_;
  Eigen::MatrixXd coefficients_;
  Eigen::MatrixXd check_points_;
  Eigen::MatrixXd check_errors_;
};

}  // namespace foucault::fit
