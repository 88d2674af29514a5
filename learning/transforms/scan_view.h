#pragma once

#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// Prepares rows that hold several series of equal length, one after the other. A window needs one more
/// column after them: the position on which it is centred.
class ScanView : public Learner {
 public:
  enum class Baseline { none, offset, drift };
  enum class Scaling {
    plain,
    shape_and_size,  ///< Each row at unit length, with the logarithm of its length as a further input.
    shape,           ///< Each row at unit length.
    envelope,        ///< Each position's share of the row's power, which shows a defect's place and hides its
                     ///< shape.
  };
  static constexpr Index whole_scan = -1;

  struct Options {
    std::vector<double> positions;
    Index series = 1;
    Index series_per_channel = 1;  ///< A channel's series share a scale, which evens out the channels.
    Index only_series = -1;        ///< If not negative, each channel's other series count as zero.
    Baseline baseline = Baseline::none;
    Scaling scaling = Scaling::plain;
    Index window = whole_scan;  ///< Keeps the nearest position and so many on each side.
  };

  ScanView() = default;
  explicit ScanView(Options options) : options_(std::move(options)) {}

  static LearnerEntry entry();

  [[nodiscard]] std::string kind() const override { return "scan-view"; }
  [[nodiscard]] std::string recipe() const override;
  [[nodiscard]] const Options& options() const { return options_; }
  /// What each series is divided by.
  [[nodiscard]] const Row& scales() const { return scales_; }

 private:
  void fit(const Matrix& inputs, const Targets& targets) override;
  [[nodiscard]] Matrix apply(const MatrixView& inputs) const override;
  void exchange_state(const Archive& archive) override;

  [[nodiscard]] Index length() const { return std::ssize(options_.positions); }
  [[nodiscard]] bool fits_inputs() const;
  [[nodiscard]] Matrix levelled(const MatrixView& inputs) const;
  [[nodiscard]] Matrix windowed(const Matrix& scans, const MatrixView& inputs) const;
  [[nodiscard]] Matrix view(const MatrixView& inputs) const;

  Options options_;
  Row scales_;
};

}  // namespace foucault::learning
