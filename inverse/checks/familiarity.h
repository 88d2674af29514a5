#pragma once

#include "foucault/inverse/inputs.h"
#include "foucault/learning/transforms/whitening.h"

namespace foucault::inverse {

/// Tells whether a scan shows any defect, and whether it is like those that a model was trained on.
class Familiarity {
 public:
  struct Verdict {
    double strength = 0;        ///< The scan's length, in which the mean training scan has about 1.
    bool is_faint = false;      ///< It is under half as strong as the weakest training defect.
    bool may_be_sound = false;  ///< It is faint, or no stronger than the sound training scans.
    double novelty = 0;         ///< Above 1, the scan is unlike the training set.
  };

  struct Options {
    bool can_be_sound = true;
    /// A share of a scan's length. It keeps a model of noise-free scans from doubting all others.
    double least_residual_limit = 0.03;
    std::uint64_t seed = 0;
  };

  Familiarity() = default;
  /// `specimens` gives the groups of the rows with defects, which come first; the rest are sound.
  Familiarity(learning::ScanView::Options view, const Matrix& rows, const learning::Targets& specimens,
              Options options);

  [[nodiscard]] std::vector<Verdict> judge(const Matrix& rows) const;
  /// Makes more scans of defects familiar.
  void add(const Matrix& rows);

  /// What each series is divided by, so that all channels weigh the same.
  [[nodiscard]] const learning::Row& scales() const { return view_.scales(); }
  /// The mean square of the training scans at each position.
  [[nodiscard]] const std::vector<double>& mean_power() const { return mean_power_; }

  void exchange(const learning::Archive& archive);

 private:
  /// The scans' shapes at unit length: their principal components, and a sample of them in those terms.
  struct Shapes {
    learning::Whitening components;
    Matrix samples;

    void fit(const Matrix& shapes, std::uint64_t seed);
    /// For each row, what the components leave out, and how far the nearest sample is.
    [[nodiscard]] Matrix departures(const learning::MatrixView& shapes) const;
  };

  void set_limits(const Matrix& shapes, const learning::Targets& specimens, std::uint64_t seed);

  learning::ScanView view_;
  Shapes shapes_;
  double residual_limit_ = 0;
  double distance_limit_ = 0;
  double faint_limit_ = -1;
  double noise_limit_ = -1;
  double strongest_ = 0;
  std::vector<double> mean_power_;
};

}  // namespace foucault::inverse
