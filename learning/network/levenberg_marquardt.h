#pragma once

#include "foucault/learning/network/network_loss.h"

namespace foucault::learning {

/// Minimises loss + decay |w|² / 2 by steps of −(JᵀJ + (decay + damping) I)⁻¹ gradient.
class LevenbergMarquardt {
 public:
  LevenbergMarquardt(const NetworkLoss& loss, double decay, double samples_per_weight, const Row& weights);

  [[nodiscard]] const Row& weights() const { return current_.weights; }
  [[nodiscard]] double objective() const { return current_.objective; }
  /// Whether the damping is still falling fast, so that a small gain says nothing about the minimum.
  [[nodiscard]] bool is_gathering_pace() const { return is_gathering_pace_; }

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
  bool is_gathering_pace_ = true;
  Point current_;
};

}  // namespace foucault::learning
