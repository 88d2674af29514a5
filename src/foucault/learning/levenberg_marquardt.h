#pragma once

#include "foucault/learning/network_loss.h"

namespace foucault::learning {

/// Minimises loss + decay |w|² / 2 by steps of −(JᵀJ + (decay + damping) I)⁻¹ gradient.
class LevenbergMarquardt {
 public:
  LevenbergMarquardt(const NetworkLoss& loss, double decay, double samples_per_weight, const Row& weights);

  [[nodiscard]] const Row& weights() const { return current_.weights; }
  [[nodiscard]] double objective() const { return current_.objective; }

  /// Raises the damping until the objective falls; false if it never does.
  bool step(std::uint64_t seed);

 private:
  struct Point {
    Row weights;
    double objective = 0;
    Row gradient;
  };

  [[nodiscard]] Point point_at(const Row& weights) const;

  const NetworkLoss& loss_;
  double decay_;
  double samples_per_weight_;
  double damping_;
  Point current_;
};

}  // namespace foucault::learning
