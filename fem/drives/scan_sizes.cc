#include "foucault/fem/drives/scan_sizes.h"

#include <algorithm>
#include <cmath>

namespace foucault::drives {

ComplexRows rows_of(const std::vector<Complex>& readings, std::size_t rows) {
  return ComplexRows::Map(readings.data(), rows, readings.size() / rows);
}

RealRows scan_peaks(const Setup& setup, RealRows sizes) {
  const std::vector<Channel> channels = channels_of(setup);
  const auto is_one_sensor = [&](std::size_t a, std::size_t b) {
    return !channels[a].is_coil() && !channels[b].is_coil() && channels[a].part == channels[b].part;
  };
  for (Eigen::Index row = 0; row < sizes.rows(); ++row) {
    auto scans = Eigen::MatrixXd::Map(&sizes(row, 0), channels.size(), sizes.cols() / channels.size());
    for (std::size_t first = 0, last = 1; first < channels.size(); first = last++) {
      while (last < channels.size() && is_one_sensor(first, last)) ++last;
      scans.middleRows(first, last - first).setConstant(scans.middleRows(first, last - first).maxCoeff());
    }
  }
  return sizes;
}

double worst_ratio(const RealRows& amounts, const RealRows& sizes) {
  if (!amounts.allFinite()) return infinity;
  return (amounts.array() > 0).select(amounts.array() / sizes.array(), 0).maxCoeff();
}

RealRows base_sizes(const Setup& setup, const ComplexRows& base, const RealRows& own_sizes) {
  const std::size_t positions = setup.scan.x_mm.size();
  if (setup.specimen.features.empty() || positions == 1) return own_sizes;
  constexpr double least_variation = 0.03;  // the last digits of a constant are of no use
  RealRows variation(base.rows(), base.cols());
  for (Eigen::Index row = 0; row < base.rows(); ++row) {
    const auto scans = Eigen::MatrixXcd::Map(&base(row, 0), base.cols() / positions, positions);
    variation.row(row) = (scans.colwise() - scans.rowwise().mean()).cwiseAbs().reshaped().transpose();
  }
  return scan_peaks(setup, variation).cwiseMax(least_variation * own_sizes);
}

}  // namespace foucault::drives
