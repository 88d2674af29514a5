#include "foucault/inverse/checks/clarity.h"

#include <algorithm>
#include <numeric>

#include "foucault/inverse/bench/roughness.h"
#include "foucault/learning/selection/calibration.h"

namespace foucault::inverse {
namespace {

/// White noise makes humps of about 3, and of 6 once in a thousand scans.
constexpr double least_loop_limit = 7;
/// Of a usual defect's RMS: what noise-free training scans are taken to have.
constexpr double least_noise_share = 0.002;

/// A long scan has some tens of windows, and must still be called sound 19 times in 20.
double limit_over_sound_scans(std::vector<double> values) {
  return 1.25 * learning::conformal_bound(std::move(values), 0.995);
}

}  // namespace

Clarity::Clarity(const ModelInputs& inputs, const Matrix& defects, const Matrix& sound,
                 const std::vector<Exemplars::Match>& sound_matches)
    : scales_(learning::Row::Zero(inputs.series_count())), usual_noise_(scales_) {
  const Index length = inputs.length();
  for (Index i = 0; i < defects.rows(); ++i) {
    Matrix readings = inputs.readings_of(defects.row(i));
    inputs.level(readings, learning::ScanView::Baseline::offset);
    scales_ += readings.rowwise().squaredNorm().transpose() / static_cast<double>(length * defects.rows());
  }
  for (Index first = 0; first < scales_.size(); first += inputs.parts()) {
    auto parts = scales_.segment(first, inputs.parts());
    parts.setConstant(parts.sum() > 0 ? std::sqrt(parts.sum()) : 1);
  }

  std::vector<double> resemblances;
  resemblances.reserve(sound_matches.size());
  for (const Exemplars::Match& match : sound_matches) resemblances.push_back(match.resemblance);
  if (!resemblances.empty()) resemblance_limit_ = limit_over_sound_scans(resemblances);
  if (length < fewest_points_for_noise || inputs.series_count() < 2) return;

  const Matrix& quiet = sound.rows() > 0 ? sound : defects;
  Matrix noises(scales_.size(), quiet.rows());
  for (Index i = 0; i < quiet.rows(); ++i) {
    const Matrix rest = off_line(inputs, quiet.row(i));
    for (Index s = 0; s < rest.rows(); ++s) noises(s, i) = white_noise_of(rest.row(s), 4);
  }
  // A scan that is smoother than most may owe that to a filter, which leaves the noise's humps as high.
  for (Index s = 0; s < noises.rows(); ++s)
    usual_noise_[s] = std::max(learning::conformal_bound({noises.row(s).begin(), noises.row(s).end()}, 0.7),
                               least_noise_share);
  std::vector<double> heights{0};
  for (Index i = 0; i < sound.rows(); ++i) heights.push_back(loop_height(inputs, sound.row(i)));
  loop_limit_ = std::max(limit_over_sound_scans(heights), least_loop_limit);
}

Matrix Clarity::off_line(const ModelInputs& inputs, const learning::Row& row) const {
  Matrix scan = inputs.readings_of(row).array().colwise() / scales_.transpose().array();
  inputs.level(scan, learning::ScanView::Baseline::drift);
  // Power iteration settles in a few rounds where one line dominates, and elsewhere any line serves.
  Index strongest = 0;
  scan.rowwise().squaredNorm().maxCoeff(&strongest);
  learning::Row course = scan.row(strongest).normalized();
  for (int round = 0; round < 3; ++round) course = times(times_transposed(course, scan), scan).normalized();
  return scan - times(times_transposed(scan, course), course);
}

double Clarity::loop_height(const ModelInputs& inputs, const learning::Row& row) const {
  const Matrix rest = off_line(inputs, row);
  const Index length = rest.cols();
  learning::Row sums = learning::Row::Zero(length + 1);
  double highest = 0;
  for (Index s = 0; s < rest.rows(); ++s) {
    const double noise = std::max(white_noise_of(rest.row(s), 4), usual_noise_[s]);
    std::partial_sum(rest.row(s).begin(), rest.row(s).end(), sums.begin() + 1);
    for (Index width = 2; 3 * width <= length; width *= 2) {
      const Index count = length + 1 - width;
      const double hump = (sums.tail(count) - sums.head(count)).cwiseAbs().maxCoeff();
      highest = std::max(highest, hump / (noise * std::sqrt(width)));
    }
  }
  return highest;
}

bool Clarity::is_clear(const ModelInputs& inputs, const learning::Row& row,
                       const Exemplars::Match& match) const {
  return match.resemblance > resemblance_limit_ ||
         (std::isfinite(loop_limit_) && loop_height(inputs, row) > loop_limit_);
}

bool Clarity::fits(const ModelInputs& inputs) const {
  if (!std::isfinite(loop_limit_)) return true;
  return scales_.size() == inputs.series_count() && usual_noise_.size() == scales_.size() &&
         inputs.length() >= fewest_points_for_noise;
}

void Clarity::exchange(const learning::Archive& archive) {
  archive("scales", scales_);
  archive("usual_noise", usual_noise_);
  archive("loop_limit", loop_limit_);
  archive("resemblance_limit", resemblance_limit_);
}

}  // namespace foucault::inverse
