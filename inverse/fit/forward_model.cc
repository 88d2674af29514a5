#include "foucault/inverse/fit/forward_model.h"

#include <algorithm>
#include <cmath>

namespace foucault::fit {

Readings readings_of_case(const Signals& signals, std::size_t case_index) {
  const std::size_t first = signals.index(case_index, 0, 0, 0), last = first + signals.values_per_case();
  return {{signals.base.begin() + first, signals.base.begin() + last},
          {signals.delta.begin() + first, signals.delta.begin() + last}};
}

std::vector<double> values_at(const std::vector<Range>& ranges, const Point& point) {
  std::vector<double> values(ranges.size());
  for (std::size_t i = 0; i < ranges.size(); ++i)
    values[i] = std::clamp(ranges[i].at(point[i]), ranges[i].min, ranges[i].max);
  return values;
}

double fraction_of(const Range& range, double value) {
  if (range.logarithmic) return std::log(value / range.min) / std::log(range.max / range.min);
  return (value - range.min) / (range.max - range.min);
}

}  // namespace foucault::fit
