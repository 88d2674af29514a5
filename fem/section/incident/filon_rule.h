#pragma once

#include <functional>
#include <vector>

#include "foucault/support/numbers.h"

namespace foucault::section {

/// The Fourier transform of a source's spread along x: factor · k^power · Π sin(k·length).
/// As a product it loses no digits at small k, as the equal sum of exponentials would.
struct Pattern {
  Complex factor = 1;
  int power = 0;
  std::vector<double> lengths;

  /// The pattern of this source as `receiver` reads it.
  [[nodiscard]] Pattern read_by(const Pattern& receiver) const;
};

/// Inverse Fourier transforms by Filon's method. The nodes resolve only the smooth part of the spectrum, on
/// panels that grow geometrically, and the oscillation is integrated exactly. So a few hundred nodes serve
/// every distance.
class FilonRule {
 public:
  /// For a probe that spans `size`, up to the wavenumber `highest`. Each panel ends at `growth` times its
  /// start, but is no wider than `widest` says there.
  FilonRule(double size, double highest, double growth, const std::function<double(double)>& widest = {});

  /// A spectrum that turns by this much over a panel still counts as smooth, to 1e-6.
  static constexpr double radians_per_panel = 4;

  [[nodiscard]] const std::vector<double>& nodes() const { return nodes_; }

  /// Σ weightₙ f(kₙ) = (1/π) ∫₀^∞ f(k) Re[pattern(k) exp(jkx)] dk for a smooth f.
  [[nodiscard]] std::vector<double> weights(const Pattern& pattern, double x) const;

 private:
  std::vector<double> breaks_;
  std::vector<double> nodes_;
};

}  // namespace foucault::section
