#include "foucault/fem/section/merged_scan.h"

#include <algorithm>

#include "foucault/support/numbers.h"

namespace foucault::section {

MergedScan::MergedScan(const Scan& scan, std::span<const double> shifts) {
  constexpr double same_place = 1e-12;
  for (const double shift : shifts)
    for (const double x_mm : scan.x_mm) positions.push_back(x_mm * millimetre - shift);
  std::ranges::sort(positions);
  positions.erase(
      std::unique(positions.begin(), positions.end(), [](double a, double b) { return b - a < same_place; }),
      positions.end());
  for (const double shift : shifts) {
    rows.emplace_back();
    for (const double x_mm : scan.x_mm)
      rows.back().push_back(std::ranges::upper_bound(positions, x_mm * millimetre - shift + same_place / 2) -
                            positions.begin() - 1);
  }
}

}  // namespace foucault::section
