#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/support/progress.h"

namespace foucault::indications {

/// One case's readings at even steps along x. A raster has a line for each z, and a gap starts a new line.
struct Pull {
  /// Its places are `first` up to `last`.
  struct Line {
    std::size_t first = 0;
    std::size_t last = 0;
    double z_mm = 0;
  };

  std::vector<double> x_mm;
  std::vector<Line> lines;
  double step_mm = 0;
  bool is_raster = false;
  /// For each channel of each frequency in turn; empty if this case lacks it. The signal of the sound
  /// specimen's features is in it, as an instrument would see it.
  std::vector<std::vector<Complex>> series;

  [[nodiscard]] std::span<const Complex> part(std::size_t of_series, std::size_t first,
                                              std::size_t last) const {
    return std::span(series[of_series]).subspan(first, last - first);
  }
};

/// Warns of gaps, in which a flaw could lie unseen.
Pull pull_of(const Signals& signals, std::size_t case_index, const Progress& progress = {});

Complex mean_of(std::span<const Complex> values);
/// Of the real and of the imaginary parts.
Complex median_of(std::span<const Complex> values);

}  // namespace foucault::indications
