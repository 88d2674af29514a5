#pragma once

#include <optional>
#include <vector>

#include "foucault/signals/signals.h"

namespace foucault::detection {

/// Reads one response from each scan of a series, as an inspector does: peak to peak, at right angles to
/// lift-off, after offset, drift and the usual signal of the specimen's features have been fitted and taken
/// out.
class ScanReader {
 public:
  /// Set up on the mean of the sound specimens, as an inspector knows no more of the one in hand.
  ScanReader(const Signals& clean, std::size_t frequency, std::size_t channel);

  /// Of signals with the same readings as `clean`.
  [[nodiscard]] double response(const Signals& measured, std::size_t case_index) const;
  [[nodiscard]] bool is_across_lift_off() const { return lift_off_.has_value(); }
  [[nodiscard]] bool subtracts_features() const { return subtracts_features_; }

 private:
  using Scan = std::vector<Complex>;

  /// What the inspector's display shows of a scan.
  [[nodiscard]] Scan shown(Scan scan) const;
  void ignore(const Scan& shape);

  std::size_t frequency_;
  std::size_t channel_;
  std::optional<Complex> lift_off_;  ///< Its direction.
  bool subtracts_features_ = false;
  std::vector<Scan> ignored_;  ///< Orthonormal, as real vectors.
};

}  // namespace foucault::detection
