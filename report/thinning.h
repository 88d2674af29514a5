#pragma once

#include <cstddef>
#include <vector>

#include "foucault/report/plot.h"

namespace foucault::report {

/// At most `count` of the numbers below `size`, evenly spread, with the first and the last.
std::vector<std::size_t> spread_evenly(std::size_t size, std::size_t count);

/// The points of a series to draw, about `budget` at most. A curve keeps its ends, peaks and gaps.
std::vector<std::size_t> points_to_draw(const Series& series, std::size_t budget);

/// An image on a grid of cells. Where points share a cell, the largest in magnitude stands for them.
struct BinnedImage {
  std::vector<double> x_edges;
  std::vector<double> y_edges;
  std::vector<double> values;  ///< Row by row; NaN where there is no point.
};

BinnedImage binned(const Image& image, std::size_t most_per_side);

}  // namespace foucault::report
