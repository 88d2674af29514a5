#pragma once

#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault {

/// The complex factor that best turns one list of values into another. Pairs with a NaN are skipped.
class GainFit {
 public:
  void add(Complex from, Complex to) {
    if (std::isnan(std::norm(from + to))) return;
    product_ += std::conj(from) * to;
    power_ += std::norm(from);
  }
  /// NaN if all of `from` is 0.
  [[nodiscard]] Complex gain() const { return product_ / power_; }

 private:
  Complex product_;
  double power_ = 0;
};

}  // namespace foucault
