#pragma once

#include "foucault/inverse/model.h"

namespace foucault::inverse {

/// One case of a long line scan, from which windows are cut for a model, which must outlive it.
class LongScan {
 public:
  /// The part of the scan that belongs to one defect. Beyond it, a window fades out over `fade`.
  struct Stretch {
    double low = -infinity;
    double high = infinity;
    double fade = 1;
  };

  /// The signals have the model's readings. A scan that is too short or has too wide a gap is refused.
  LongScan(const Model& model, const Signals& signals, std::size_t case_index);

  /// Between these, every series was read.
  [[nodiscard]] double start() const { return start_; }
  [[nodiscard]] double end() const { return end_; }
  [[nodiscard]] double nearest_position(double x) const;

  /// The power of what the model reads at every `step` from the start, smoothed by a bell of that width.
  [[nodiscard]] std::vector<double> smoothed_power(double width, double step) const;
  /// The readings round the model's positions moved by `offset`, in the model's own x.
  [[nodiscard]] Signals window(double offset, const Stretch& own) const;

 private:
  void check_coverage(const std::vector<Complex>& series);
  void level(std::vector<Complex>& series) const;
  void measure_power();

  const Model& model_;
  Signals blank_;  ///< A window without its readings.
  double first_;
  double span_;
  std::vector<double> x_;                     ///< Rising.
  std::vector<std::vector<Complex>> series_;  ///< For each frequency and channel; NaN where nothing was read.
  std::vector<double> power_;                 ///< At each x.
  double start_ = -infinity;
  double end_ = infinity;
};

}  // namespace foucault::inverse
