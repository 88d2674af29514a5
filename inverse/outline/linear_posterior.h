#pragma once

#include "foucault/inverse/fit/weighting.h"
#include "foucault/inverse/outline/family.h"

namespace foucault::outline {

/// What is known of the errors before the residual is seen, as shares of the signal.
struct ErrorFloor {
  double noise = 0;   ///< Of a reading's part, over its run's peak.
  double smooth = 0;  ///< In gain and phase, changing slowly along the scan.
  double wavy = 0;    ///< Likewise, changing within the signal's own width.
};

/// What the data say of the parameters, were the model linear round some of them.
///
/// The data are the model, plus white noise of a size for each run, plus smooth errors. Those sizes and the
/// outline's roughness are the ones with the greatest evidence (MacKay, Bayesian interpolation, 1992). All
/// steps are in units of the prior's deviations.
class LinearPosterior {
 public:
  LinearPosterior(const fit::Weighting& by_peak, const Vector& predicted, const Matrix& slopes,
                  const Vector& parameters, const Prior& prior, const ErrorFloor& floor);

  /// Of the data, if the model were linear as far as the most probable parameters.
  [[nodiscard]] double log_evidence() const { return log_evidence_; }
  /// The same with no trust in that: the parameters stay, and all of their residual counts as error.
  [[nodiscard]] double log_evidence_in_place() const { return log_evidence_in_place_; }
  /// The misfit, as χ², rises by stepᵀ precision step from that of the most probable parameters.
  [[nodiscard]] const Matrix& precision() const { return precision_; }
  [[nodiscard]] const Vector& step() const { return step_; }
  /// How that step changes with the weighted data.
  [[nodiscard]] const Matrix& influence() const { return influence_; }
  /// Over the run's peak, for each entry of the data.
  [[nodiscard]] const Vector& noise() const { return noise_; }

 private:
  double log_evidence_ = 0;
  double log_evidence_in_place_ = 0;
  Matrix precision_;
  Vector step_;
  Matrix influence_;
  Vector noise_;
};

}  // namespace foucault::outline
