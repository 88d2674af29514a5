#include "foucault/inverse/checks/exemplars.h"

#include <algorithm>

#include "foucault/inverse/bench/roughness.h"
#include "foucault/learning/core/kernel.h"
#include "foucault/learning/selection/calibration.h"
#include "foucault/learning/selection/splits.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/parallel.h"

namespace foucault::inverse {
namespace {

using learning::Row;

/// Enough to span the sizes and the probe's errors round one scan, and few enough to stay near it.
constexpr Index neighbour_count = 32;
/// Wobble is six times its usual size in no scan, so it no longer counts in a misfit.
constexpr double exemplar_strictness = 6;
/// The share of a scan that may be left as a matter of course, as on the measured TEAM 15 scans.
constexpr double usual_misfit = 0.03;
/// How far any scan's gain and phase are free, beside what its neighbours span.
constexpr double free_factor = 0.04;
/// Noise up to this many times the usual excuses a misfit; more is one.
constexpr double most_noise = 2.5;

/// The space in which scans are compared: wobble shrunk, and each series' noise as the unit.
class NoiseUnits {
 public:
  explicit NoiseUnits(const ModelInputs& inputs)
      : inputs_(inputs), filter_(inputs.wobble_filter.stricter(exemplar_strictness)) {}

  [[nodiscard]] Row of(Matrix readings) const {
    filter_.apply(readings);
    readings.array().colwise() /= filter_.noise().transpose().array();
    return Eigen::Map<const Row>(readings.data(), readings.size());
  }

  [[nodiscard]] Matrix readings_of(const Row& scan) const {
    Matrix readings = as_series(scan).array().colwise() * filter_.noise().transpose().array();
    filter_.undo(readings);
    return readings;
  }

  /// The scan a quarter turn on in phase; nothing where one part alone is read.
  [[nodiscard]] Row turned(const Row& scan) const {
    if (inputs_.parts() == 1) return Row::Zero(scan.size());
    Matrix readings = readings_of(scan);
    for (Index real = 0; real < readings.rows(); real += 2) {
      readings.row(real).swap(readings.row(real + 1));
      readings.row(real) *= -1;
    }
    return of(std::move(readings));
  }

  [[nodiscard]] double length_with_wobble(const Row& scan) const {
    return (readings_of(scan).array().colwise() / filter_.noise().transpose().array()).matrix().norm();
  }

  [[nodiscard]] double usual_noise_energy() const { return filter_.noise_power() * length(); }
  [[nodiscard]] double usual_wobble_energy() const { return filter_.wobble_power() * length(); }

  [[nodiscard]] double noise_energy(const Row& residual) const {
    if (length() < fewest_points_for_noise) return usual_noise_energy();
    return std::min(rough_part(as_series(residual), 4).squaredNorm() * length() / (length() - 4),
                    most_noise * most_noise * usual_noise_energy());
  }

 private:
  [[nodiscard]] Index length() const { return inputs_.length(); }
  [[nodiscard]] Eigen::Map<const Matrix> as_series(const Row& scan) const {
    return {scan.data(), inputs_.series_count(), length()};
  }

  const ModelInputs& inputs_;
  WobbleFilter filter_;
};

/// A ridge fit by the neighbours' spread about their mean. Its penalty counts in the misfit, so that a scan
/// which lies in line with them, but far beyond, does not pass.
Exemplars::Match fit_by_neighbours(const Row& scan, const Matrix& neighbours, const NoiseUnits& units) {
  const Row mean = learning::column_means(neighbours);
  const Matrix spread =
      learning::stacked({learning::minus_row(neighbours, mean) / std::sqrt(neighbours.rows()),
                         free_factor * mean, free_factor * units.turned(scan)});
  const double usual_energy = usual_misfit * usual_misfit * scan.squaredNorm();
  constexpr double smooth_ways = 8;  // in which a signal's shape can err
  const double ridge =
      usual_energy / smooth_ways + 0.6 * units.usual_noise_energy() / static_cast<double>(scan.size());
  if (!std::isfinite(ridge)) return {.misfit = infinity};
  const Row departure = scan - mean;
  const Row weights =
      Cholesky::of(row_products(spread), ridge).value().solve_rows(times_transposed(departure, spread));
  const Row residual = departure - times(weights, spread);
  const double excused = usual_energy + 2 * (units.noise_energy(residual) + units.usual_wobble_energy()) +
                         0.02 * units.usual_noise_energy();
  return {.misfit = std::sqrt((residual.squaredNorm() + ridge * weights.squaredNorm()) / excused),
          .left = residual.norm() / (scan.norm() + 1e-300),
          .left_with_wobble = units.length_with_wobble(residual) / (units.length_with_wobble(scan) + 1e-300)};
}

}  // namespace

Exemplars::Exemplars(learning::ScanView::Baseline baseline, std::optional<double> centre)
    : baseline_(baseline), centre_(centre.value_or(not_a_number)) {}

Index Exemplars::count_for(Index inputs) {
  constexpr Index most_numbers = 250'000;  // two megabytes of the model's file
  return std::clamp<Index>(most_numbers / inputs, 2 * neighbour_count, 1200);
}

Matrix Exemplars::prepared(const ModelInputs& inputs, const learning::MatrixView& rows) const {
  const NoiseUnits units(inputs);
  const auto [low, high] = std::ranges::minmax(inputs.x_mm);
  Matrix scans(rows.rows(), rows.cols() - 1);
  for (Index i = 0; i < rows.rows(); ++i) {
    Matrix readings = inputs.readings_of(rows.row(i));
    if (const double distance = rows(i, rows.cols() - 1) - centre_; std::isfinite(distance)) {
      std::vector<double> wanted = inputs.x_mm;
      for (double& x : wanted) x = std::clamp(x + distance, low, high);
      for (auto series : readings.rowwise()) {
        const std::vector<Complex> moved =
            interpolate(inputs.x_mm, std::vector<Complex>(series.begin(), series.end()), wanted);
        std::ranges::transform(moved, series.begin(), [](Complex value) { return value.real(); });
      }
    }
    inputs.level(readings, baseline_);
    scans.row(i) = units.of(std::move(readings));
  }
  return scans;
}

void Exemplars::add(const ModelInputs& inputs, const Matrix& rows) {
  scans_ = empty() ? prepared(inputs, rows) : learning::stacked({scans_, prepared(inputs, rows)});
}

void Exemplars::calibrate(const ModelInputs& inputs, const Matrix& rows,
                          const std::vector<int>& groups_of_rows,
                          const std::vector<int>& groups_of_exemplars) {
  const bool has_others = !groups_of_exemplars.empty() &&
                          std::ranges::count(groups_of_exemplars, groups_of_exemplars[0]) < scans_.rows();
  limit_ = 1;
  std::vector<double> misfits;
  for (const Match& found : match(inputs, rows, [&](Index row, Index exemplar) {
         return has_others && groups_of_rows[row] == groups_of_exemplars[exemplar];
       }))
    misfits.push_back(found.misfit);
  limit_ = std::max(learning::conformal_bound(misfits, 0.98), 1.0);
}

std::vector<Exemplars::Match> Exemplars::match(const ModelInputs& inputs, const Matrix& rows) const {
  return empty() ? std::vector<Match>(rows.rows()) : match(inputs, rows, [](Index, Index) { return false; });
}

std::vector<Exemplars::Match> Exemplars::match(const ModelInputs& inputs, const Matrix& rows,
                                               const Excluder& excludes) const {
  const NoiseUnits units(inputs);
  const Row energies = scans_.rowwise().squaredNorm().transpose();
  const Row inverse_lengths = (energies.array() + 1e-300).rsqrt();
  std::vector<Match> matches(rows.rows());
  parallel_for(learning::block_count(rows.rows()), [&](std::size_t block) {
    const Matrix scans = prepared(inputs, learning::row_block(rows, block));
    const Matrix products = times_transposed(scans, scans_);
    for (Index i = 0; i < scans.rows(); ++i) {
      const Index row = static_cast<Index>(block) * learning::block_rows + i;
      const Row distances = energies - 2 * products.row(i);
      learning::Indices nearest = learning::all_rows(scans_.rows());
      std::erase_if(nearest, [&](Index exemplar) { return excludes(row, exemplar); });
      const Index count = std::min(neighbour_count, std::ssize(nearest));
      std::ranges::nth_element(nearest, nearest.begin() + count - 1, {},
                               [&](Index k) { return distances[k]; });
      nearest.resize(count);
      Match& found = matches[row];
      found = fit_by_neighbours(scans.row(i), learning::select_rows(scans_, nearest), units);
      found.misfit /= limit_;
      // The floor keeps the last digits of a scan that is flat from resembling anything.
      const double along = std::max(products.row(i).cwiseProduct(inverse_lengths).maxCoeff(), 0.0);
      found.resemblance = along / std::sqrt(std::max(scans.row(i).squaredNorm() - along * along, 0.0) +
                                            0.1 * units.usual_noise_energy());
    }
  });
  return matches;
}

bool Exemplars::fits(const ModelInputs& inputs) const {
  return empty() || (scans_.cols() == inputs.series_count() * inputs.length() &&
                     inputs.wobble_filter.noise().size() == inputs.series_count());
}

void Exemplars::exchange(const learning::Archive& archive) {
  archive("baseline", baseline_);
  archive("centre", centre_);
  archive("scans", scans_);
  archive("limit", limit_);
}

}  // namespace foucault::inverse
