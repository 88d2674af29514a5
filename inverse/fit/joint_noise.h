#pragma once

#include "foucault/inverse/fit/joint_problem.h"

namespace foucault::fit {

/// How the noise of one instrument varies over several measurements. They must outlive it.
class JointNoise {
 public:
  /// From what the parameters cannot explain of the residual; an analyzer's usual noise where that is too
  /// little to tell.
  JointNoise(const std::vector<Measurement>& measurements, const JointTangent& tangent);

  /// The tangent in units in which the noise is white.
  [[nodiscard]] LinearProblem whitened(const JointTangent& tangent, std::vector<Parameter> parameters) const;
  /// Of each row, in proportion to the inverse of its noise.
  [[nodiscard]] Vector weights() const;

 private:
  struct Stretch {
    const Run* run = nullptr;
    Eigen::Index first = 0;  ///< Its first row among those of all measurements.
    double signal = 0;       ///< What its residual is given as a share of.
    double usual_noise = 0;
    double noise = 0;

    [[nodiscard]] auto rows() const { return Eigen::seqN(first, 2 * run->size()); }
  };

  [[nodiscard]] Matrix whitened(Matrix columns) const;
  [[nodiscard]] Matrix process(const Vector& envelope, double length) const;
  [[nodiscard]] Matrix without_wobble(Matrix weighted) const;
  void refit(const JointTangent& tangent);
  [[nodiscard]] bool shows_shared_noise(const Vector& weighted, double freedom) const;

  const std::vector<Measurement>& measurements_;
  std::vector<Stretch> stretches_;
  Vector is_read_;  ///< 1 for each row that was read, else 0.
  double count_ = 0;
  /// Rows from which the same reading in air was subtracted, and with it the same noise.
  std::vector<std::vector<Eigen::Index>> sharing_air_;
  bool is_air_noisy_ = true;
};

}  // namespace foucault::fit
