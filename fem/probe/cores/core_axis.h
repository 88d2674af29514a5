#pragma once

#include <Eigen/Core>
#include <vector>

#include "foucault/fem/core/gauss.h"
#include "foucault/support/numbers.h"

namespace foucault::probes {

/// The functions of one coordinate between two planes of the cores' grid, or beyond the last: polynomials,
/// and exponentials that fade from the corners. A dozen do what a graded mesh needs fifty for.
class CoreSpan {
 public:
  struct Recipe {
    int polynomials = 0;
    double steepest = 0;     ///< The highest rate of fading.
    double gentlest = 0;     ///< The lowest, in an endless span.
    double skin = infinity;  ///< A skin depth that gets functions of its own.
  };
  /// Over (place, function).
  struct Samples {
    Eigen::MatrixXd values;
    Eigen::MatrixXd slopes;
  };

  /// One end may be infinite. If it starts on the axis, all its functions are 0 there.
  CoreSpan(double from, double to, bool starts_on_axis, const Recipe& recipe);

  [[nodiscard]] Samples at(const Eigen::VectorXd& places) const;

  double from;
  double to;
  /// The functions are a hat at each of these ends, and then bubbles, which are orthonormal and 0 at both.
  bool has_first_hat;
  bool has_last_hat;
  std::vector<GaussPoint> rule;
  Eigen::VectorXd points;  ///< Those of the rule.
  Eigen::VectorXd weights;
  Samples on_rule;
  std::vector<int> numbers;  ///< Of its functions on the whole axis.

  [[nodiscard]] int hats() const { return (has_first_hat ? 1 : 0) + (has_last_hat ? 1 : 0); }

 private:
  /// The hats, and the bubbles before they are made orthonormal.
  [[nodiscard]] Samples raw_at(const Eigen::VectorXd& places) const;

  int polynomials_;
  std::vector<Complex>
      rates_;  ///< Each stands for the real part of its exponential, or the imaginary if below 0.
  Eigen::MatrixXd from_raw_;
};

/// The radius or the level, cut into spans.
struct CoreAxis {
  std::vector<CoreSpan> spans;
  int size = 0;

  void add(CoreSpan span);
  [[nodiscard]] std::size_t span_at(double place) const;
};

/// An axis's functions, combined so that both of two quadratic forms are diagonal.
struct AxisModes {
  Eigen::MatrixXd shapes;  ///< Over (function, mode).
  Eigen::ArrayXd stiffness;
  Eigen::ArrayXd mass;

  /// Each form is the sum of the squares of its factor's rows. `size` is a typical length.
  AxisModes(const Eigen::MatrixXd& stiffness_factor, const Eigen::MatrixXd& mass_factor, double size);
};

}  // namespace foucault::probes
