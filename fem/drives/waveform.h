#pragma once

#include <Eigen/Core>

#include "foucault/inspection/problem/pulse.h"

namespace foucault::drives {

/// A pulse's waveform, as a circuit with one decay rate follows it. At a corner's own time, nothing of that
/// corner is felt yet.
class Waveform {
 public:
  explicit Waveform(const Pulse& pulse);

  /// The time since the last corner; infinite before the first.
  [[nodiscard]] double elapsed(double time) const;
  /// How far back the changes lie that shape the reading at a time; 0 before the first.
  [[nodiscard]] double memory(double time) const;
  /// Whether the drive has a part that has flowed for ever, whose flux only a static solve can tell.
  [[nodiscard]] bool has_steady_part() const { return period_ > 0 || corners_.front().value != 0; }

  /// With a row for each rate and a column for each time, over the waveform's largest value.
  struct Followed {
    Eigen::MatrixXd values;
    Eigen::MatrixXd slopes;
  };
  [[nodiscard]] Followed followed(const Eigen::ArrayXd& rates, const std::vector<double>& times) const;
  [[nodiscard]] double largest() const { return largest_; }

 private:
  struct Moment {
    int corner;  ///< The last one before it, or -1.
    double elapsed;
  };
  [[nodiscard]] Moment moment_of(double time) const;
  [[nodiscard]] double slope_after(int corner) const;
  [[nodiscard]] Eigen::ArrayXd lag_at_next(int corner, const Eigen::ArrayXd& lag,
                                           const Eigen::ArrayXd& rates) const;

  std::vector<Pulse::Corner> corners_;  // a period's end with them
  double period_;
  double largest_ = 0;
};

}  // namespace foucault::drives
