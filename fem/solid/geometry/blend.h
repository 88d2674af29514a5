#pragma once

#include <cmath>

namespace foucault::solid {

/// Shepard's interpolation: a value is exact on its footprint and gives way to the usual one, at first over
/// the length `relaxation` and wholly at four times that.
template <class Value>
class Blend {
 public:
  Blend(Value usual, double relaxation) : sum_(usual), relaxation_(relaxation) {}

  [[nodiscard]] bool reaches(double distance) const { return distance < 4 * relaxation_; }
  void add(Value value, double distance) {
    const double weight = std::pow(1 - distance / (4 * relaxation_), 2) / (distance / relaxation_ + 1e-14);
    sum_ += weight * value;
    weights_ += weight;
  }
  [[nodiscard]] Value value() const { return sum_ / weights_; }

 private:
  Value sum_;
  double weights_ = 1;
  double relaxation_;
};

}  // namespace foucault::solid
