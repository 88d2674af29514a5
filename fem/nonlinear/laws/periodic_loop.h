#pragma once

#include <span>
#include <vector>

#include "foucault/fem/nonlinear/laws/hysteresis.h"

namespace foucault::nonlinear {

/// The settled hysteresis loop of one point, for B at even steps through a period. No transient is run: the
/// state that repeats itself is found by shooting.
class PeriodicLoop {
 public:
  /// With `is_half`, the samples span half a period, and the other half is their negative.
  PeriodicLoop(const Hysteresis& law, int samples, bool is_half);

  /// Takes B and gives H. It starts from the last loop that it found. False if it found none.
  bool follow(std::span<const Vector> b, std::span<Vector> h);

  /// The symmetric part of dH/dB at one sample, with the state before it held.
  [[nodiscard]] Tensor reluctivity(int sample) const;
  /// What a small change of B does to H.
  void answer(std::span<const Vector> b, std::span<Vector> h) const;

 private:
  struct Sample {
    Vector flux = Vector::Zero();  // B/μ0
    Vector field = Vector::Zero();
    Hysteresis::Gains gains;
  };

  /// The changes of He that go with small changes of B/μ0.
  void respond(std::span<const Vector> flux, std::span<Vector> field) const;
  void predict(std::span<const Vector> b, std::span<Vector> scratch);
  [[nodiscard]] Hysteresis::State start(double swing) const;
  bool step_to(Sample& sample, Hysteresis::State& state, double precision) const;

  const Hysteresis* law_;
  double sign_;
  std::vector<Sample> samples_;
  Tensor closure_ = Tensor::Zero();  // from a gap between the loop's ends to the change of He that shuts it
  bool is_known_ = false;
};

}  // namespace foucault::nonlinear
