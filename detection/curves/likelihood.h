#pragma once

#include <Eigen/Core>
#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "foucault/detection/pod.h"

// Both of the handbook's models are sums of concave functions of linear forms, so they have one maximum.
namespace foucault::detection {

using Coefficients = std::array<double, 4>;

/// One observation's part of a log-likelihood, as a function of u = offset + row · parameters.
struct Term {
  enum class Kind {
    normal_density,  ///< ln p₀ − u²/2, where the first parameter p₀ is the inverse of the scatter (Olsen,
                     ///< 1978).
    normal_tail,  ///< ln Φ(u).
    logistic      ///< −ln(1 + exp(−u)).
  };

  Kind kind;
  Coefficients row;
  double weight = 1;
  double offset = 0;
};

struct Maximum {
  Coefficients parameters{};
  double log_likelihood = 0;
  Eigen::MatrixXd covariance;  ///< From the observed information.

  /// Of two functions of the parameters, by their gradients.
  [[nodiscard]] double covariance_of(const Coefficients& one, const Coefficients& other) const;
};

/// Over the first `count` parameters, by Newton's method. None if the maximum lies at infinity.
std::optional<Maximum> maximise(std::span<const Term> terms, int count, Coefficients start);

/// The p-value of a chi-square with one degree of freedom.
double chi_square_p_value(double chi_square);

/// The first root of a function that is negative at `start`, to its right. NaN if there is none within reach.
double root_beyond(const std::function<double(double)>& function, double start);

/// Takes values to a scale, and there to a mean of 0 and a deviation of 1.
class Standardised {
 public:
  Standardised(const std::vector<double>& values, Scale scale);

  [[nodiscard]] double operator()(double value) const {
    return (on_scale(value, scale_) - mean_) / deviation_;
  }
  [[nodiscard]] double original(double standard) const {
    return from_scale(mean_ + deviation_ * standard, scale_);
  }
  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double deviation() const { return deviation_; }

 private:
  Scale scale_;
  double mean_ = 0;
  double deviation_ = 1;
};

Standardised standardised_sizes(const Trials& trials, Scale scale);

/// The inverse of Φ.
double normal_quantile(double probability);

}  // namespace foucault::detection
