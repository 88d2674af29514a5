#include "foucault/detection/model/scan_reader.h"

#include <algorithm>
#include <cmath>

#include "foucault/signals/processing/lift_off_slope.h"
#include "foucault/signals/processing/peak_to_peak.h"
#include "foucault/signals/processing/scans.h"

namespace foucault::detection {
namespace {

/// Fewer positions cannot tell a defect from an offset or a drift, and are read from the null.
constexpr std::size_t fewest_to_level = 10;

double real_product(const std::vector<Complex>& a, const std::vector<Complex>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i].real() * b[i].real() + a[i].imag() * b[i].imag();
  return sum;
}

/// The derivative along the lines on which `across` is constant.
std::vector<Complex> slope_along(const std::vector<Complex>& scan, const std::vector<double>& along,
                                 const std::vector<double>& across) {
  std::vector<Complex> slope(scan.size());
  for (auto& [place, line] : group_positions(across, scan.size())) {
    std::ranges::sort(line, {}, [&](std::size_t p) { return along[p]; });
    for (std::size_t i = 0; i < line.size() && line.size() > 1; ++i) {
      const std::size_t before = line[std::max<std::size_t>(i, 1) - 1],
                        after = line[std::min(i + 1, line.size() - 1)];
      slope[line[i]] = (scan[after] - scan[before]) / (along[after] - along[before]);
    }
  }
  return slope;
}

}  // namespace

ScanReader::ScanReader(const Signals& clean, std::size_t frequency, std::size_t channel)
    : frequency_(frequency), channel_(channel) {
  const std::size_t count = clean.x_mm.size();
  Complex slope = 0;
  Scan usual(count);
  for (std::size_t i = 0; i < clean.cases.size(); ++i) {
    slope += telling_lift_off_slope(clean, i, frequency, channel).value_or(0);
    for (std::size_t p = 0; p < count; ++p)
      usual[p] += clean.base[clean.index(i, frequency, p, channel)] -
                  clean.base[clean.index(i, frequency, 0, channel)];
  }
  if (slope != 0.0) lift_off_ = slope / std::abs(slope);
  if (count < fewest_to_level) return;

  subtracts_features_ = real_product(usual, usual) > 0;
  Scan drift(count);
  for (std::size_t p = 0; p < count; ++p) drift[p] = static_cast<double>(p);
  std::vector<Scan> shapes{Scan(count, 1), drift};
  if (subtracts_features_) shapes.push_back(usual);
  for (Scan& shape : shapes) {
    ignore(shape);
    for (Complex& value : shape) value *= Complex(0, 1);
    ignore(shape);
  }
  if (!subtracts_features_) return;
  ignore(slope_along(usual, clean.x_mm, clean.z_mm));
  if (!clean.z_mm.empty()) ignore(slope_along(usual, clean.z_mm, clean.x_mm));
}

ScanReader::Scan ScanReader::shown(Scan scan) const {
  if (lift_off_)
    for (Complex& value : scan) value = (value * std::conj(*lift_off_)).imag();
  for (const Scan& shape : ignored_) {
    const double share = real_product(scan, shape);
    for (std::size_t p = 0; p < scan.size(); ++p) scan[p] -= share * shape[p];
  }
  return scan;
}

void ScanReader::ignore(const Scan& shape) {
  Scan rest = shown(shape);
  const double length = std::sqrt(real_product(rest, rest));
  if (!(length > 1e-6 * std::sqrt(real_product(shape, shape)))) return;
  for (Complex& value : rest) value /= length;
  ignored_.push_back(std::move(rest));
}

double ScanReader::response(const Signals& measured, std::size_t case_index) const {
  Scan scan = scan_values(measured, case_index, frequency_, channel_);
  if (subtracts_features_)
    for (std::size_t p = 0; p < scan.size(); ++p)
      scan[p] += measured.base[measured.index(case_index, frequency_, p, channel_)];
  scan = shown(std::move(scan));
  if (scan.size() < fewest_to_level) scan.emplace_back(0);
  return std::abs(peak_to_peak(scan));
}

}  // namespace foucault::detection
