#include "foucault/fem/drives/waveform.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/support/numbers.h"

namespace foucault::drives {
namespace {

/// The lag e of a mode behind the drive i obeys de/dt = di/dt - λe.
Eigen::ArrayXd lag_after(const Eigen::ArrayXd& lag, const Eigen::ArrayXd& rates, double slope, double time) {
  return lag * (-time * rates).exp() - slope * (-time * rates).expm1() / rates;
}

}  // namespace

Waveform::Waveform(const Pulse& pulse) : period_(pulse.period) {
  for (const Pulse::Corner& corner : pulse.corners) {
    const std::size_t count = corners_.size();
    // Rows amid a flat stretch are no corners, and would only ask for higher frequencies.
    if (count > 1 && corners_[count - 2].value == corner.value && corners_.back().value == corner.value)
      corners_.pop_back();
    corners_.push_back(corner);
    largest_ = std::max(largest_, std::abs(corner.value));
  }
  if (period_ > 0)
    corners_.push_back(
        {std::max(corners_.front().time + period_, corners_.back().time), corners_.front().value});
}

Waveform::Moment Waveform::moment_of(double time) const {
  const double start = corners_.front().time;
  // A time that was meant to be a corner's may have been rounded to just after it.
  const double rounding = 1e-12 * std::max({std::abs(time), std::abs(start), period_});
  if (period_ > 0) time -= period_ * (std::ceil((time - rounding - start) / period_) - 1);
  const auto next = std::ranges::lower_bound(corners_, time - rounding, {}, &Pulse::Corner::time);
  if (next == corners_.begin()) return {-1, infinity};
  return {static_cast<int>(next - corners_.begin()) - 1, time - std::prev(next)->time};
}

double Waveform::elapsed(double time) const { return moment_of(time).elapsed; }

double Waveform::memory(double time) const {
  return period_ > 0 ? period_ : std::max(time - corners_.front().time, 0.0);
}

double Waveform::slope_after(int corner) const {
  if (corner + 1 == std::ssize(corners_)) return 0;
  return (corners_[corner + 1].value - corners_[corner].value) /
         (corners_[corner + 1].time - corners_[corner].time);
}

Eigen::ArrayXd Waveform::lag_at_next(int corner, const Eigen::ArrayXd& lag,
                                     const Eigen::ArrayXd& rates) const {
  const double duration = corners_[corner + 1].time - corners_[corner].time;
  if (duration == 0) return lag + (corners_[corner + 1].value - corners_[corner].value);
  return lag_after(lag, rates, slope_after(corner), duration);
}

Waveform::Followed Waveform::followed(const Eigen::ArrayXd& rates, const std::vector<double>& times) const {
  Eigen::ArrayXd lag = Eigen::ArrayXd::Zero(rates.size());
  if (period_ > 0) {
    double mean = 0;
    for (int i = 0; i + 1 < std::ssize(corners_); ++i) {
      lag = lag_at_next(i, lag, rates);
      mean += std::midpoint(corners_[i].value, corners_[i + 1].value) *
              (corners_[i + 1].time - corners_[i].time) / period_;
    }
    // The lag that one period gives back. For a mode too slow to move that is 0 / 0, and it holds the mean.
    lag = (period_ * rates < 1e-9).select(corners_.front().value - mean, -lag / (-period_ * rates).expm1());
  }
  std::vector<std::pair<Moment, Eigen::Index>> moments;
  moments.reserve(times.size());
  for (const double time : times) moments.emplace_back(moment_of(time), moments.size());
  std::ranges::sort(moments, {}, [](const auto& each) { return each.first.corner; });

  Followed result{
      Eigen::MatrixXd::Constant(rates.size(), std::ssize(times), corners_.front().value / largest_),
      Eigen::MatrixXd::Zero(rates.size(), std::ssize(times))};
  int corner = 0;
  for (const auto& [moment, column] : moments) {
    if (moment.corner < 0) continue;
    for (; corner < moment.corner; ++corner) lag = lag_at_next(corner, lag, rates);
    const double slope = slope_after(corner);
    const Eigen::ArrayXd now = lag_after(lag, rates, slope, moment.elapsed);
    result.values.col(column) = (corners_[corner].value + slope * moment.elapsed - now) / largest_;
    result.slopes.col(column) = rates * now / largest_;
  }
  return result;
}

}  // namespace foucault::drives
