#pragma once

#include "foucault/inverse/checks/exemplars.h"

namespace foucault::inverse {

/// Tells a weak but clear signal from noise and wobble, which its strength cannot. Wobble runs to and fro on
/// one line of the impedance plane, so a signal is clear if it opens a loop, or has a defect's very shape.
/// An empty one finds nothing clear.
class Clarity {
 public:
  Clarity() = default;
  /// `sound` may have no rows. `sound_matches` are for its rows.
  Clarity(const ModelInputs& inputs, const Matrix& defects, const Matrix& sound,
          const std::vector<Exemplars::Match>& sound_matches);

  [[nodiscard]] bool is_clear(const ModelInputs& inputs, const learning::Row& row,
                              const Exemplars::Match& match) const;
  [[nodiscard]] bool empty() const { return scales_.size() == 0; }
  [[nodiscard]] bool fits(const ModelInputs& inputs) const;

  void exchange(const learning::Archive& archive);

 private:
  /// The scan less its drift and less what runs along its main line.
  [[nodiscard]] Matrix off_line(const ModelInputs& inputs, const learning::Row& row) const;
  /// The highest hump of that, over the noise of a hump so wide.
  [[nodiscard]] double loop_height(const ModelInputs& inputs, const learning::Row& row) const;

  learning::Row scales_;       ///< Each series' RMS over the defects.
  learning::Row usual_noise_;  ///< As a share of that.
  double loop_limit_ = infinity;
  double resemblance_limit_ = infinity;
};

}  // namespace foucault::inverse
