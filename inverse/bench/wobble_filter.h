#pragma once

#include "foucault/learning/core/archive.h"

namespace foucault::inverse {

/// What an inspector does by turning lift-off to the horizontal and reading the vertical. At each position it
/// shrinks the readings along the directions in which wobble moves them, until the wobble is no larger than
/// the noise. Nothing is lost, and a learner need not find those directions itself. An empty one does
/// nothing.
class WobbleFilter {
 public:
  WobbleFilter() = default;
  /// `noise` has each series' standard deviation. A row of `wobble` holds what wobble added to each at one
  /// place.
  WobbleFilter(learning::Row noise, const learning::Matrix& wobble);

  /// The same filter, but one that takes the wobble to be so many times larger.
  [[nodiscard]] WobbleFilter stricter(double factor) const;

  // A scan has one row for each series.
  void apply(const Eigen::Ref<learning::Matrix>& scan) const { scale_along(gains(), scan); }
  void undo(const Eigen::Ref<learning::Matrix>& scan) const { scale_along(gains().cwiseInverse(), scan); }

  [[nodiscard]] const learning::Row& noise() const { return noise_; }
  /// What is left at one position, summed over the series, with each series' noise as the unit.
  [[nodiscard]] double noise_power() const;
  [[nodiscard]] double wobble_power() const { return spreads_.cwiseProduct(gains()).squaredNorm(); }

  void exchange(const learning::Archive& archive);

 private:
  [[nodiscard]] learning::Row gains() const {
    return (1 + (strictness_ * spreads_).array().square()).rsqrt();
  }
  void scale_along(const learning::Row& factors, Eigen::Ref<learning::Matrix> scan) const;

  learning::Row noise_;
  learning::Matrix directions_;  ///< One a row, of unit length, with each series' noise as the unit.
  learning::Row spreads_;        ///< The wobble's standard deviation along each.
  double strictness_ = 1;
};

}  // namespace foucault::inverse
