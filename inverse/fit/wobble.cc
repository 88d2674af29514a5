#include "foucault/inverse/fit/wobble.h"

#include <algorithm>
#include <numeric>

#include "foucault/support/dense/factorisations.h"
#include "foucault/support/median.h"

namespace foucault::fit {
namespace {

/// With these two, white noise passes for wobble in one scan of 25, and in one of 1,500 with twice the
/// positions.
constexpr Eigen::Index fewest_quiet_positions = 10;
constexpr double least_fall_of_power = 8;
/// Where wobble is sought, the model may miss its own faint signal by this share.
constexpr double misfit_of_tails = 0.3;
/// A smooth error harms a fit about this many times as much as white noise of the same size.
constexpr double harm_of_smooth_error = 3;
/// Of a signal's peak: what a probe's error in phase alone moves across the wobble's direction.
constexpr double least_error_across = 0.005;
constexpr double median_per_deviation = 0.6745;

/// Over the positions, and the two parts of each scan. It is 0 where nothing was read.
Matrix by_position(const Observations& observations, const std::vector<const Run*>& scans,
                   const Vector& values) {
  Matrix rows = Matrix::Zero(std::ssize(observations.signals().x_mm), 2 * std::ssize(scans));
  for (Eigen::Index column = 0; const Run* scan : scans) {
    rows(scan->positions, Eigen::seqN(column, 2)) =
        values.segment(2 * scan->first, 2 * scan->size()).reshaped(2, scan->size()).transpose();
    column += 2;
  }
  return rows;
}

/// The half of the positions at which the signal is weakest.
std::vector<Eigen::Index> quieter_half(const Matrix& signal, const Run& scan) {
  const Vector powers = signal.rowwise().squaredNorm();
  std::vector<Eigen::Index> positions(scan.positions.begin(), scan.positions.end());
  std::ranges::stable_sort(positions, {}, [&](Eigen::Index position) { return powers[position]; });
  positions.resize((positions.size() + 1) / 2);
  return positions;
}

double median_of(const Vector& values) { return median(std::vector(values.begin(), values.end())); }

}  // namespace

std::vector<Complex> wobble_left_by(const Problem& problem, const Solution& solution) {
  const Observations& observations = problem.observations;
  const Weighting& weighting = solution.weighting;
  std::vector<const Run*> scans;
  std::size_t parts = 0;
  for (const Run& run : observations.runs())
    if (run.is_scan()) parts += scans.emplace_back(&run)->parts;
  if (parts < 2 || observations.is_ideal() || !observations.options().wobble.empty()) return {};

  const Vector& predicted = solution.best.tangent.predicted;
  Matrix signal = by_position(observations, scans, predicted.cwiseProduct(weighting.weights()));
  for (auto column : signal.colwise()) column.array() -= observations.is_whole() ? median_of(column) : 0;
  const std::vector<Eigen::Index> quiet = quieter_half(signal, *scans.front());
  if (std::ssize(quiet) < fewest_quiet_positions) return {};
  Matrix left = by_position(observations, scans, weighting.residual(predicted))(quiet, Eigen::all);
  left.rowwise() -= left.colwise().mean().eval();
  const Vector direction = singular_values(left).right.col(0);
  const Matrix across = left - left * direction * direction.transpose();

  const auto by_scan = [](const Matrix& rows) -> Eigen::ArrayXd {
    return rows.colwise().squaredNorm().eval().reshaped(2, rows.cols() / 2).colwise().sum();
  };
  // By the median, so that a second defect does not pass for wobble.
  const double wobble = median_of((left * direction).cwiseAbs()) / median_per_deviation;
  const double noise = across.norm() / std::sqrt(quiet.size() * (parts - 1));
  const double peak = signal.rowwise().norm().maxCoeff();
  const double share_across = (signal - signal * direction * direction.transpose()).norm() / signal.norm();
  const bool is_worth_it =
      (by_scan(left) > least_fall_of_power * by_scan(across)).any() &&
      wobble > misfit_of_tails * signal(quiet, Eigen::all).norm() / std::sqrt(quiet.size()) &&
      wobble * share_across > std::hypot(noise / harm_of_smooth_error, least_error_across * peak);
  if (!is_worth_it) return {};

  const Signals& signals = observations.signals();
  std::vector<Complex> found(signals.samples().size() * signals.channels.size());
  for (std::size_t i = 0; i < scans.size(); ++i)
    found[observations.pair_index(*scans[i])] =
        complex_at(direction.cwiseProduct(left.colwise().any().cast<double>().transpose()), i) /
        weighting.weights()[2 * scans[i]->first];
  return found;
}

}  // namespace foucault::fit
