#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "foucault/support/numbers.h"

namespace foucault {

/// The places of the two values that lie farthest apart, the earlier one first. All values must be known.
inline std::pair<std::size_t, std::size_t> farthest_pair(std::span<const Complex> values) {
  const auto extremes_along = [&](Complex direction) {
    std::pair<std::size_t, std::size_t> ends;
    double low = infinity, high = -infinity;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double along = values[i].real() * direction.real() + values[i].imag() * direction.imag();
      if (along < low) low = along, ends.first = i;
      if (along > high) high = along, ends.second = i;
    }
    return ends;
  };
  const auto chord = [&](const auto& ends) { return values[ends.second] - values[ends.first]; };
  // The widest of these directions is within 2 % of the diameter, and turning to its chord finds the rest.
  constexpr int directions = 8;
  std::pair<std::size_t, std::size_t> best;
  for (int k = 0; k < directions; ++k)
    if (const auto ends = extremes_along(std::polar(1.0, pi * k / directions));
        std::norm(chord(ends)) > std::norm(chord(best)))
      best = ends;
  for (auto ends = extremes_along(chord(best)); std::norm(chord(ends)) > std::norm(chord(best));
       ends = extremes_along(chord(best)))
    best = ends;
  return best.first < best.second ? best : std::pair(best.second, best.first);
}

/// From the earlier of those two to the later.
inline Complex peak_to_peak(std::span<const Complex> values) {
  const auto [first, second] = farthest_pair(values);
  return values[second] - values[first];
}

}  // namespace foucault
