#include "foucault/inverse/raster_thinning.h"

#include <algorithm>

#include "foucault/inverse/bench/roughness.h"
#include "foucault/support/numbers.h"

namespace foucault::inverse {
namespace {

using learning::Index;
using learning::Matrix;

/// The share of the signals' energy that an axis may lose: 1 % of their size, which a bench's errors hide.
constexpr double spared_energy = 1e-4;
/// A raster that needs more along either axis is left as it is.
constexpr Index most_wavenumbers = 256;

/// The first of the orthonormal cosines over some points, one a row.
Matrix cosines(Index count, Index points) {
  return Matrix::NullaryExpr(count, points, [&](Index k, Index i) {
    return std::sqrt((k == 0 ? 1.0 : 2.0) / points) * std::cos(pi * k * (i + 0.5) / points);
  });
}

/// The positions along x, or 0 unless every line of the raster has the same.
Index raster_columns(const std::vector<double>& x_mm, const std::vector<double>& z_mm) {
  const std::size_t columns =
      std::ranges::find_if(z_mm, [&](double z) { return z != z_mm[0]; }) - z_mm.begin();
  for (std::size_t i = 0; i < z_mm.size(); ++i)
    if (x_mm[i] != x_mm[i % columns] || z_mm[i] != z_mm[i - i % columns]) return 0;
  return columns > 0 && z_mm.size() % columns == 0 ? static_cast<Index>(columns) : 0;
}

/// How the examples' energy lies over the wavenumbers of one axis.
class AxisSpectrum {
 public:
  explicit AxisSpectrum(Index points)
      : cosines_(cosines(std::min(points, most_wavenumbers), points)),
        energies_(learning::Row::Zero(cosines_.rows())) {}

  /// A raster of unit energy, whose rows run along the axis. `noise` is the variance of each reading.
  void add(const Matrix& raster, double noise) {
    energies_ += times_transposed(raster, cosines_).colwise().squaredNorm();
    total_ += 1;
    noise_per_wavenumber_ += noise * raster.rows();
  }

  /// From the fine axis to the coarsest that holds the signals.
  [[nodiscard]] Matrix thinning() const {
    const Index points = cosines_.cols();
    for (Index kept = fewest_points_for_noise; kept < cosines_.rows(); ++kept) {
      constexpr double noise_margin = 1.1;  // the noise is itself an estimate
      const double lost = total_ - energies_.head(kept).sum();
      if (lost <= spared_energy * total_ + noise_margin * noise_per_wavenumber_ * (points - kept))
        return transposed_times(cosines(kept, kept), cosines_.topRows(kept));
    }
    return points <= most_wavenumbers ? Matrix(Matrix::Identity(points, points)) : Matrix();
  }

 private:
  Matrix cosines_;
  learning::Row energies_;
  double total_ = 0;
  double noise_per_wavenumber_ = 0;
};

}  // namespace

RasterThinning::RasterThinning(const std::vector<double>& x_mm, const std::vector<double>& z_mm,
                               const Matrix& series) {
  const Index columns = raster_columns(x_mm, z_mm);
  if (columns == 0 || series.cols() < fewest_points_for_noise) return;
  AxisSpectrum along(columns);
  AxisSpectrum across(series.cols() / columns);
  for (Index i = 0; i < series.rows(); ++i) {
    learning::Row example = series.row(i).array() - series.row(i).mean();
    if (example.isZero(0)) continue;
    example.normalize();
    // A median, so that a signal of a few readings is not taken for noise.
    const double noise = std::pow(white_noise_of(example, 8), 2);
    const auto raster = example.reshaped<Eigen::RowMajor>(series.cols() / columns, columns);
    along.add(raster, noise);
    across.add(raster.transpose(), noise);
  }
  axes_ = {along.thinning(), across.thinning()};
  if (coarse_length() == 0 || 2 * coarse_length() > fine_length()) axes_ = {};
}

Matrix RasterThinning::thinned(Matrix series) const {
  if (empty()) return series;
  const auto& [along, across] = axes_;
  Matrix coarse(series.rows(), coarse_length());
  for (Index i = 0; i < series.rows(); ++i)
    multiply(across, times_transposed(Matrix::Map(&series(i, 0), across.cols(), along.cols()), along),
             Matrix::Map(&coarse(i, 0), across.rows(), along.rows()));
  return coarse;
}

std::vector<double> RasterThinning::places(const std::vector<double>& fine) const {
  if (empty()) return fine;
  const learning::Row coarse = thinned(learning::Row::Map(fine.data(), std::ssize(fine))) *
                               std::sqrt(static_cast<double>(coarse_length()) / fine_length());
  return {coarse.begin(), coarse.end()};
}

void RasterThinning::exchange(const learning::Archive& archive) {
  if (empty() && !archive.has("x")) return;
  archive("x", axes_[0]);
  archive("z", axes_[1]);
}

}  // namespace foucault::inverse
