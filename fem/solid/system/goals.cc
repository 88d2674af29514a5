#include "foucault/fem/solid/system/goals.h"

#include <map>

#include "foucault/support/dense/products.h"

namespace foucault::solid {

Eigen::MatrixXcd Goals::normalised(const Eigen::MatrixXcd& couplings) const {
  // A bridge in balance reads next to nothing. Its peak counts as this share of what its arms would read.
  constexpr double least_balance = 0.1;
  const Eigen::MatrixXcd scattered = times(sums, couplings);
  const Eigen::ArrayXd own = scattered.cwiseProduct(sums).rowwise().sum().cwiseAbs();
  const Eigen::ArrayXd sizes =
      (least_balance * (own.head(size()) * own.tail(size())).sqrt())
          .max(scattered.topRows(size()).cwiseProduct(sums.bottomRows(size())).rowwise().sum().array().abs());
  std::map<std::size_t, double> peaks;
  for (Eigen::Index goal = 0; goal < size(); ++goal)
    peaks[scans[goal]] = std::max(peaks[scans[goal]], sizes[goal]);
  Eigen::MatrixXcd scaled = sums;
  for (Eigen::Index row = 0; row < sums.rows(); ++row) {
    const double peak = peaks[scans[row % size()]];
    scaled.row(row) *= peak > 0 ? 1 / std::sqrt(peak) : 0;
  }
  return scaled;
}

}  // namespace foucault::solid
