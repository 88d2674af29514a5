#pragma once

#include "foucault/inverse/bench/disturber.h"
#include "foucault/inverse/inputs.h"

namespace foucault::inverse {

/// The scans that a model for a careful bench needs beside its training set, drawn from the same clean cases.
class Rehearsal {
 public:
  struct Sample {
    std::vector<std::size_t> originals;
    Matrix rows;  ///< The last column holds the defect's true x, or NaN.
  };

  /// The signals must outlive it. Their first `defect_count` cases have defects.
  Rehearsal(const Signals& clean, Index defect_count, MeasurementEffects effects, std::uint64_t seed);

  /// For inputs that have none yet.
  [[nodiscard]] WobbleFilter wobble_filter(const ModelInputs& inputs) const;
  /// Scans of the specimens without their defects.
  [[nodiscard]] Matrix sound_rows(const ModelInputs& inputs) const;
  /// Scans of the defects with the errors of gain, phase, place and probe, and none that is added to them.
  [[nodiscard]] Sample exemplars(const ModelInputs& inputs, Index count) const;

  [[nodiscard]] bool knows_lift_off() const { return disturber_.knows_lift_off(); }

 private:
  /// So many of the cases with defects, evenly spread and as often as it takes.
  [[nodiscard]] std::vector<std::size_t> spread_over_defects(std::size_t count) const;
  /// As many scans as `wanted`, or fewer if they are large.
  [[nodiscard]] std::size_t affordable(std::size_t wanted) const;

  const Signals& clean_;
  Disturber disturber_;
  std::size_t defect_count_;
  MeasurementEffects effects_;
  std::uint64_t seed_;
};

}  // namespace foucault::inverse
