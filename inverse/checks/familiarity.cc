#include "foucault/inverse/checks/familiarity.h"

#include <algorithm>

#include "foucault/learning/core/kernel.h"
#include "foucault/learning/selection/calibration.h"
#include "foucault/learning/selection/splits.h"

namespace foucault::inverse {
namespace {

constexpr Index most_shape_samples = 1000;
constexpr Index most_shapes_for_limits = 4000;

Matrix unit_rows(Matrix rows) {
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i) /= rows.row(i).norm() + 1e-300;
  return rows;
}

std::vector<double> row_lengths(const learning::MatrixView& rows) {
  std::vector<double> lengths(rows.rows());
  for (Index i = 0; i < rows.rows(); ++i) lengths[i] = rows.row(i).norm();
  return lengths;
}

}  // namespace

void Familiarity::Shapes::fit(const Matrix& shapes, std::uint64_t seed) {
  components = learning::Whitening({.components = 24, .floor = 1e-2});
  components.train(shapes);
  samples = components.predict(learning::select_rows(
      shapes, learning::random_subset(learning::all_rows(shapes.rows()), most_shape_samples, seed)));
}

Matrix Familiarity::Shapes::departures(const learning::MatrixView& shapes) const {
  return learning::map_row_blocks(shapes, 2, [&](const learning::MatrixView& block) {
    Matrix result(block.rows(), 2);
    result.col(0) = components.residuals(block).transpose();
    result.col(1) =
        learning::squared_distances(components.predict(block), samples).rowwise().minCoeff().cwiseSqrt();
    return result;
  });
}

Familiarity::Familiarity(learning::ScanView::Options view, const Matrix& rows,
                         const learning::Targets& specimens, Options options)
    : view_(std::move(view)), mean_power_(view_.options().positions.size()) {
  const auto [can_be_sound, least_residual_limit, seed] = options;
  view_.train(rows);
  const Matrix scans = view_.predict(rows);
  const Index defects = specimens.rows();
  const auto [weakest, strongest] = std::ranges::minmax(row_lengths(scans.topRows(defects)));
  strongest_ = strongest;
  if (can_be_sound) faint_limit_ = weakest / 2;
  if (can_be_sound && defects < scans.rows())
    noise_limit_ =
        1.2 * learning::conformal_bound(row_lengths(scans.bottomRows(scans.rows() - defects)), 0.98);

  const learning::Indices chosen =
      learning::random_subset(learning::all_rows(defects), most_shapes_for_limits, seed);
  const Matrix shapes = unit_rows(learning::select_rows(scans, chosen));
  shapes_.fit(shapes, seed);
  set_limits(shapes, specimens.select(chosen), seed);
  residual_limit_ = std::max(residual_limit_, least_residual_limit);
  for (Index column = 0; column < shapes.cols(); ++column)
    mean_power_[column % mean_power_.size()] += shapes.col(column).squaredNorm() / shapes.rows();
}

// The limits lie half as far out again as all but a hundredth of held-out training scans.
void Familiarity::set_limits(const Matrix& shapes, const learning::Targets& specimens, std::uint64_t seed) {
  std::vector<learning::Split> folds = learning::grouped_folds(specimens, 5, seed);
  if (shapes.rows() > 500) folds.resize(1);
  std::vector<double> residuals{0};
  std::vector<double> distances{0};
  for (const learning::Split& split : folds) {
    if (split.training.empty()) continue;
    Shapes others;
    others.fit(learning::select_rows(shapes, split.training), seed);
    const Matrix departures = others.departures(learning::select_rows(shapes, split.held_out));
    for (Index i = 0; i < departures.rows(); ++i) {
      residuals.push_back(departures(i, 0));
      distances.push_back(departures(i, 1));
    }
  }
  residual_limit_ = 1.5 * learning::conformal_bound(residuals, 0.99);
  distance_limit_ = std::max(1.5 * learning::conformal_bound(distances, 0.99), 1.0);
}

std::vector<Familiarity::Verdict> Familiarity::judge(const Matrix& rows) const {
  const Matrix scans = view_.predict(rows);
  const Matrix departures = shapes_.departures(unit_rows(scans));
  std::vector<Verdict> verdicts;
  for (const double strength : row_lengths(scans)) {
    const Index i = std::ssize(verdicts);
    const bool may_be_sound = strength <= std::max(faint_limit_, noise_limit_);
    const double novelty = std::max({departures(i, 0) / residual_limit_, departures(i, 1) / distance_limit_,
                                     strength / (1.5 * strongest_)});
    verdicts.push_back({strength, strength <= faint_limit_, may_be_sound, novelty});
  }
  return verdicts;
}

void Familiarity::add(const Matrix& rows) {
  if (rows.rows() == 0) return;
  const Matrix scans = view_.predict(rows);
  const auto [weakest, strongest] = std::ranges::minmax(row_lengths(scans));
  strongest_ = std::max(strongest_, strongest);
  faint_limit_ = std::min(faint_limit_, weakest / 2);
  const Matrix shapes = unit_rows(learning::select_rows(
      scans, learning::random_subset(learning::all_rows(scans.rows()), most_shape_samples, 0)));
  const learning::Row residuals = shapes_.components.residuals(shapes);
  residual_limit_ =
      std::max(residual_limit_, 1.1 * learning::conformal_bound({residuals.begin(), residuals.end()}, 0.99));
  shapes_.samples = learning::stacked({shapes_.samples, shapes_.components.predict(shapes)});
}

void Familiarity::exchange(const learning::Archive& archive) {
  view_.exchange(archive / "view");
  shapes_.components.exchange(archive / "components");
  archive("samples", shapes_.samples);
  archive("residual_limit", residual_limit_);
  archive("distance_limit", distance_limit_);
  archive("faint_limit", faint_limit_);
  archive("noise_limit", noise_limit_);
  archive("strongest", strongest_);
  archive("mean_power", mean_power_);
  archive.require(shapes_.samples.size() > 0 && mean_power_.size() == view_.options().positions.size());
}

}  // namespace foucault::inverse
