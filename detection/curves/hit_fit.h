#pragma once

#include "foucault/detection/curves/likelihood.h"

namespace foucault::detection {

/// The two terms of a trial whose log-odds of a hit are row · parameters.
void add_hit_terms(std::vector<Term>& terms, const Trial& trial, Coefficients row);

/// Logistic regression of hits on size.
class HitFit {
 public:
  /// Throws NoBound unless hits and misses overlap, and hits grow with size.
  HitFit(const Trials& trials, Scale scale);

  [[nodiscard]] double pod_at(double size) const;
  [[nodiscard]] double size_at(double pod) const { return size_.original(standard_size_at(pod)); }
  /// By the profile likelihood, at the handbook's chi-square. NaN if there is none.
  [[nodiscard]] double bound_at(double pod) const;
  [[nodiscard]] std::vector<Check> checks() const;

 private:
  [[nodiscard]] double standard_size_at(double pod) const;

  Standardised size_;
  std::vector<Term> terms_;
  Maximum best_;
};

}  // namespace foucault::detection
