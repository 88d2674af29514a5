#pragma once

#include <vector>

#include "foucault/inspection/problem/material.h"

namespace foucault::nonlinear {

/// H(B) through a curve's points by the monotone cubics of Fritsch and Butland, and with the slope of free
/// space past the last. The slope at the origin is the first chord's, as H is odd in B: the usual end rule
/// makes it 0 after a large first step, which is an infinite permeability.
class CurveLaw {
 public:
  struct Value {
    double reluctivity;  ///< H/B.
    double slope;        ///< dH/dB.
  };

  explicit CurveLaw(const BhCurve& curve);

  /// `b` is above 0.
  [[nodiscard]] Value at(double b) const {
    const double place = b * buckets_per_tesla_;
    const Piece* piece = place < buckets ? &pieces_[first_pieces_[static_cast<int>(place)]] : &pieces_.back();
    while (b > piece->end) ++piece;
    const double t = b - piece->start;
    return {(piece->h + t * (piece->slope + t * (piece->square + t * piece->cube))) / b,
            piece->slope + t * (2 * piece->square + 3 * t * piece->cube)};
  }

  /// The inverse, to a few digits.
  [[nodiscard]] double flux_density(double h) const;
  /// A B beyond which B/H stays below this relative permeability.
  [[nodiscard]] double flux_density_at_permeability(double permeability) const;

 private:
  struct Piece {
    double start;
    double end;
    double h;
    double slope;
    double square;
    double cube;
  };

  static constexpr int buckets = 2048;  // of equal width in B, each with its first piece

  std::vector<Piece> pieces_;
  std::vector<int> first_pieces_;
  double buckets_per_tesla_;
};

}  // namespace foucault::nonlinear
