#pragma once

#include "foucault/inverse/fit/fit.h"
#include "foucault/inverse/outline/outline_model.h"
#include "foucault/study/inversion/solver_model.h"

namespace foucault {

/// A candidate with a free outline, for the fit of one case. The candidate's model must outlive it.
class FreeModel final : public outline::OutlineModel {
 public:
  /// With the probe's errors held at these values, or as it is drawn.
  FreeModel(const SolverModel& model, std::vector<double> probe_errors);

  [[nodiscard]] const outline::Limits& limits() const override { return limits_; }
  [[nodiscard]] const fit::ForwardModel& plain() const override { return plain_; }
  [[nodiscard]] outline::Placed placed(const outline::Guess& guess) const override;
  [[nodiscard]] bool pays_for_slopes() const override { return pays_for_slopes_; }
  std::vector<fit::Readings> around(std::span<const outline::Guess> guesses,
                                    fit::ForwardModel::Accuracy accuracy) override;
  bool anchor(const outline::Guess& guess) override;

  /// With the probe as drawn.
  [[nodiscard]] Inspection inspection_of(const outline::Guess& guess) const;
  /// Another candidate's fit as a guess, if its defect is one that this outline could be.
  [[nodiscard]] std::optional<outline::Guess> guess_like(const Inspection& inspection,
                                                         const std::vector<fit::Estimate>& estimates) const;

 private:
  [[nodiscard]] Inspection with_outline(Inspection inspection, const Polygon& outline) const;
  [[nodiscard]] Inspection as_probed(const outline::Guess& guess) const;

  const SolverModel& model_;
  std::vector<double> probe_errors_;
  fit::HeldProbe plain_;
  std::size_t defect_;
  bool opens_at_bottom_ = false;
  bool pays_for_slopes_ = false;
  outline::Limits limits_;
  /// Of a crack. Its `delta` is multiplied by the gains, and the offsets are added.
  std::unique_ptr<Solver> sketch_;
  std::vector<Complex> gains_;
  std::vector<Complex> offsets_;
};

}  // namespace foucault
