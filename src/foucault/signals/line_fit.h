#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>

namespace foucault {

/// A weighted least-squares line through real or complex values, kept as moments about the running means.
template <class Value>
class LineFit {
 public:
  void add(double x, Value y, double weight = 1) {
    ++count_;
    weight_ += weight;
    const double dx = x - mean_x_;
    const Value dy = y - mean_y_;
    const double share = weight / weight_;
    mean_x_ += share * dx;
    mean_y_ += share * dy;
    xx_ += weight * (1 - share) * dx * dx;
    xy_ += weight * (1 - share) * dx * dy;
    yy_ += weight * (1 - share) * std::norm(dy);
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] Value mean() const { return mean_y_; }
  /// 0 while there is only one x.
  [[nodiscard]] Value slope() const { return xx_ > 0 ? xy_ / xx_ : Value(); }
  [[nodiscard]] Value at(double x) const { return mean_y_ + slope() * (x - mean_x_); }
  /// The standard error, from three points on.
  [[nodiscard]] double slope_error() const {
    return std::sqrt(std::max(0.0, yy_ / xx_ - std::norm(slope())) / (count_ - 2.0));
  }

 private:
  std::size_t count_ = 0;
  double weight_ = 0;
  double mean_x_ = 0;
  Value mean_y_{};
  double xx_ = 0;
  Value xy_{};
  double yy_ = 0;
};

/// The complex factor that best turns one list of values into another. Pairs with a NaN are skipped.
class GainFit {
 public:
  void add(std::complex<double> from, std::complex<double> to) {
    if (std::isnan(std::norm(from + to))) return;
    product_ += std::conj(from) * to;
    power_ += std::norm(from);
  }
  /// NaN if all of `from` is 0.
  [[nodiscard]] std::complex<double> gain() const { return product_ / power_; }

 private:
  std::complex<double> product_;
  double power_ = 0;
};

}  // namespace foucault
