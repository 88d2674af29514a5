#include "foucault/report/thinning.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault::report {
namespace {

void keep_extremes(const std::vector<double>& values, std::size_t from, std::size_t to,
                   std::vector<std::size_t>& kept) {
  std::size_t lowest = from, highest = from, gap = from;
  for (std::size_t i = from; i < to; ++i) {
    if (std::isnan(values[i])) {
      gap = i;
      continue;
    }
    if (!(values[lowest] <= values[i])) lowest = i;
    if (!(values[highest] >= values[i])) highest = i;
  }
  kept.insert(kept.end(), {lowest, highest, gap});
}

template <class Value>
void sort_without_repeats(std::vector<Value>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// Edges half-way between the distinct coordinates, or between runs of them where there are too many.
std::vector<double> cell_edges(std::vector<double> centres, std::size_t most_cells) {
  std::erase_if(centres, [](double centre) { return !std::isfinite(centre); });
  sort_without_repeats(centres);
  if (centres.empty()) return {0, 1};
  if (centres.size() == 1) return {centres[0] - 0.5, centres[0] + 0.5};
  const std::size_t count = centres.size(), run = (count + most_cells - 1) / most_cells;
  std::vector<double> edges{centres[0] - (centres[1] - centres[0]) / 2};
  for (std::size_t i = run; i < count; i += run) edges.push_back((centres[i - 1] + centres[i]) / 2);
  edges.push_back(centres[count - 1] + (centres[count - 1] - centres[count - 2]) / 2);
  return edges;
}

std::size_t cell_of(const std::vector<double>& edges, double coordinate) {
  return std::upper_bound(edges.begin() + 1, edges.end() - 1, coordinate) - edges.begin() - 1;
}

}  // namespace

std::vector<std::size_t> spread_evenly(std::size_t size, std::size_t count) {
  std::vector<std::size_t> chosen(std::min(size, count));
  for (std::size_t i = 1; i < chosen.size(); ++i) chosen[i] = i * (size - 1) / (chosen.size() - 1);
  return chosen;
}

std::vector<std::size_t> points_to_draw(const Series& series, std::size_t budget) {
  using Style = Series::Style;
  const std::size_t size = series.x.size();
  if (size <= budget || series.style == Style::marked || series.style == Style::crosses)
    return spread_evenly(size, budget);
  // Each stretch gives about four distinct points.
  const std::size_t stretches = std::max<std::size_t>(1, budget / 4);
  std::vector<std::size_t> kept{size - 1};
  for (std::size_t i = 0; i < stretches; ++i) {
    const std::size_t from = i * size / stretches, to = (i + 1) * size / stretches;
    keep_extremes(series.x, from, to, kept);
    keep_extremes(series.y, from, to, kept);
  }
  sort_without_repeats(kept);
  return kept;
}

BinnedImage binned(const Image& image, std::size_t most_per_side) {
  BinnedImage grid{cell_edges(image.x_values, most_per_side), cell_edges(image.y_values, most_per_side)};
  const std::size_t columns = grid.x_edges.size() - 1;
  grid.values.assign(columns * (grid.y_edges.size() - 1), not_a_number);
  for (std::size_t i = 0; i < image.values.size(); ++i) {
    const double x = image.x_values.at(i), y = image.y_values.at(i), value = image.values[i];
    if (!std::isfinite(x + y + value)) continue;
    double& cell = grid.values[cell_of(grid.y_edges, y) * columns + cell_of(grid.x_edges, x)];
    if (!(std::abs(cell) >= std::abs(value))) cell = value;
  }
  return grid;
}

}  // namespace foucault::report
