#pragma once

#include "foucault/detection/curves/likelihood.h"

namespace foucault::detection {

bool is_censored(double response, const PodOptions& options);

/// Censored regression of response on size, with normal scatter.
class ResponseFit {
 public:
  /// Throws NoBound unless the response scatters, and grows with size.
  ResponseFit(const Trials& trials, const PodOptions& options);

  [[nodiscard]] ResponseLine line() const;
  [[nodiscard]] double size_at(double pod) const { return size_.original(standard_size_at(pod)); }
  [[nodiscard]] double wald_bound_at(double pod) const;
  /// Wald's, widened as far as the number of flaws demands. NaN if there is none.
  [[nodiscard]] double bound_at(double pod) const;
  [[nodiscard]] std::vector<Check> checks() const;

 private:
  [[nodiscard]] double standard_size_at(double pod) const;
  [[nodiscard]] double tolerance_bound_at(double pod, double confidence) const;

  PodOptions options_;
  Standardised size_;
  Standardised response_;
  double threshold_;
  /// The parameters are 1 / scatter, then the line's coefficients over the scatter.
  std::vector<Term> terms_;
  Maximum best_;
  double confidence_ = 0.95;
};

}  // namespace foucault::detection
