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
  [[nodiscard]] double mean_x() const { return mean_x_; }
  [[nodiscard]] Value mean() const { return mean_y_; }
  /// 0 while there is only one x.
  [[nodiscard]] Value slope() const { return xx_ > 0 ? xy_ / xx_ : Value(); }
  [[nodiscard]] Value at(double x) const { return mean_y_ + slope() * (x - mean_x_); }
  /// The weighted sums of squares: of x about its mean, and of the values about the line.
  [[nodiscard]] double scatter_x() const { return xx_; }
  [[nodiscard]] double residual_squares() const { return std::max(0.0, yy_ - std::norm(slope()) * xx_); }
  /// 0 unless both x and the values vary.
  [[nodiscard]] Value correlation() const { return yy_ > 0 ? slope() * std::sqrt(xx_ / yy_) : Value(); }
  /// The standard error, from three points on.
  [[nodiscard]] double slope_error() const { return std::sqrt(residual_squares() / xx_ / (count_ - 2.0)); }

 private:
  std::size_t count_ = 0;
  double weight_ = 0;
  double mean_x_ = 0;
  Value mean_y_{};
  double xx_ = 0;
  Value xy_{};
  double yy_ = 0;
};

}  // namespace foucault
