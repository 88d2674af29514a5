#include "foucault/fem/nonlinear/laws/curve_law.h"

#include <algorithm>

#include "foucault/support/numbers.h"

namespace foucault::nonlinear {

CurveLaw::CurveLaw(const BhCurve& curve) : buckets_per_tesla_(buckets / curve.points.back().b) {
  const std::vector<BhPoint>& points = curve.points;
  const std::size_t last = points.size() - 1;
  const auto width = [&](std::size_t i) { return points[i + 1].b - points[i].b; };
  const auto chord = [&](std::size_t i) { return (points[i + 1].h - points[i].h) / width(i); };
  const auto slope = [&](std::size_t i) {
    if (i == 0 || last == 1) return chord(0);
    if (i == last) {
      const double bend = (chord(i - 1) - chord(i - 2)) * width(i - 1) / (width(i - 1) + width(i - 2));
      return std::clamp(chord(i - 1) + bend, chord(i - 1) / 2, 2.5 * chord(i - 1));  // stays monotone
    }
    const double before = 2 * width(i) + width(i - 1);
    const double after = width(i) + 2 * width(i - 1);
    return (before + after) / (before / chord(i - 1) + after / chord(i));
  };
  for (std::size_t i = 0; i < last; ++i)
    pieces_.push_back({points[i].b, points[i + 1].b, points[i].h, slope(i),
                       (3 * chord(i) - 2 * slope(i) - slope(i + 1)) / width(i),
                       (slope(i) + slope(i + 1) - 2 * chord(i)) / (width(i) * width(i))});
  pieces_.push_back({points[last].b, infinity, points[last].h, 1 / mu0, 0, 0});
  for (int bucket = 0, piece = 0; bucket < buckets; ++bucket) {
    while (pieces_[piece].end * buckets_per_tesla_ < bucket) ++piece;
    first_pieces_.push_back(piece);
  }
}

double CurveLaw::flux_density(double h) const {
  const auto next = std::ranges::upper_bound(pieces_.begin() + 1, pieces_.end(), h, {}, &Piece::h);
  const Piece& piece = *(next - 1);
  if (next == pieces_.end()) return piece.start + mu0 * (h - piece.h);
  const double width = piece.end - piece.start;
  double t = width * (h - piece.h) / (next->h - piece.h);
  for (int step = 0; step < 2; ++step) {
    const double miss = piece.h + t * (piece.slope + t * (piece.square + t * piece.cube)) - h;
    t = std::clamp(t - miss / (piece.slope + t * (2 * piece.square + 3 * t * piece.cube)), t / 2,
                   (t + width) / 2);
  }
  return piece.start + t;
}

double CurveLaw::flux_density_at_permeability(double permeability) const {
  const Piece& last = pieces_.back();
  return std::max(last.start, (last.start - mu0 * last.h) * permeability / (permeability - 1));
}

}  // namespace foucault::nonlinear
