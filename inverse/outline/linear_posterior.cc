#include "foucault/inverse/outline/linear_posterior.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "foucault/inverse/fit/smooth_errors.h"
#include "foucault/support/dense/products.h"

namespace foucault::outline {
namespace {

constexpr int rounds_of_sizing = 6;
/// The usual size of a group counts as much as this many parameters that the data determine.
constexpr double weight_of_usual_size = 2;
/// The noise of all runs together counts as much as this many of a run's own numbers.
constexpr double weight_of_common_noise = 6;
/// The correlation lengths of the smooth and the wavy errors, in the signal's own spread.
constexpr double smooth_length = 2;
constexpr double wavy_length = 0.5;

/// Columns whose coefficients share one deviation, `scale`.
struct Group {
  std::vector<Eigen::Index> columns;
  double least = 0;
  double scale = 1;
};

/// data = design · coefficients + noise, with the coefficients standard normal unless a group scales them.
class Regression {
 public:
  Regression(const std::vector<fit::Run>& runs, Matrix design, Vector data, std::vector<Group> groups,
             double least_noise)
      : runs_(runs),
        design_(std::move(design)),
        data_(std::move(data)),
        groups_(std::move(groups)),
        least_noise_(least_noise),
        noises_(runs.size(), least_noise) {
    for (const fit::Run& run : runs) {
      const auto rows = design_.middleRows(2 * run.first, 2 * run.size());
      grams_.emplace_back(transposed_times(rows, rows));
      loads_.emplace_back(rows.transpose() * data_.segment(2 * run.first, 2 * run.size()));
    }
  }

  /// Starts every run at one noise.
  void start_at(double noise) { std::ranges::fill(noises_, std::max(noise, least_noise_)); }

  void raise_noise_to(const Vector& residual) {
    for (std::size_t i = 0; i < runs_.size(); ++i)
      noises_[i] = std::max(noises_[i], std::sqrt(fit::power_in(runs_[i], residual) / runs_[i].numbers()));
  }

  /// Of the first coefficients, whatever the others are.
  [[nodiscard]] Matrix precision_of(Eigen::Index count) const {
    return Eigen::LLT<Matrix>(covariance.topLeftCorner(count, count)).solve(Matrix::Identity(count, count));
  }

  [[nodiscard]] Matrix influence_on(Eigen::Index count) const {
    return times_transposed(covariance.topRows(count), design_) *
           noise_by_entry().cwiseAbs2().cwiseInverse().asDiagonal();
  }

  void solve() {
    const Eigen::Index count = design_.cols();
    Vector inverse_variances = Vector::Ones(count), load = Vector::Zero(count);
    for (const Group& group : groups_)
      for (const Eigen::Index column : group.columns) inverse_variances[column] = std::pow(group.scale, -2);
    Matrix normal = inverse_variances.asDiagonal();
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      normal += grams_[i] / std::pow(noises_[i], 2);
      load += loads_[i] / std::pow(noises_[i], 2);
    }
    normal.diagonal() *= 1 + 1e-13;
    const Eigen::LLT<Matrix> factor(normal);
    covariance = factor.solve(Matrix::Identity(count, count));
    mean = factor.solve(load);
    residual_ = data_ - design_ * mean;
    log_evidence = -factor.matrixLLT().diagonal().array().log().sum() +
                   (inverse_variances.array().log().sum() - mean.cwiseAbs2().dot(inverse_variances)) / 2;
    for (std::size_t i = 0; i < runs_.size(); ++i)
      log_evidence -= runs_[i].numbers() * std::log(noises_[i]) +
                      fit::power_in(runs_[i], residual_) / (2 * std::pow(noises_[i], 2));
    for (const Group& group : groups_)
      log_evidence -= weight_of_usual_size * (std::log(group.scale) + (std::pow(group.scale, -2) - 1) / 2);
  }

  /// One round of MacKay's updates: each variance is a sum of squares over the freedom that it had.
  void resize() {
    for (Group& group : groups_) {
      double power = weight_of_usual_size, freedom = weight_of_usual_size;
      for (const Eigen::Index column : group.columns) {
        power += mean[column] * mean[column];
        freedom += 1 - covariance(column, column) / (group.scale * group.scale);
      }
      group.scale = std::max(std::sqrt(power / freedom), group.least);
    }
    std::vector<double> freedoms;
    double all_freedom = 1e-3;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const double absorbed = grams_[i].cwiseProduct(covariance).sum() / std::pow(noises_[i], 2);
      all_freedom += freedoms.emplace_back(std::max(runs_[i].numbers() - absorbed, 0.0));
    }
    const double common = residual_.squaredNorm() / all_freedom;
    for (std::size_t i = 0; i < runs_.size(); ++i)
      noises_[i] = std::max(std::sqrt((fit::power_in(runs_[i], residual_) + weight_of_common_noise * common) /
                                      (freedoms[i] + weight_of_common_noise)),
                            least_noise_);
  }

  [[nodiscard]] Vector noise_by_entry() const {
    Vector noise(data_.size());
    for (std::size_t i = 0; i < runs_.size(); ++i)
      noise.segment(2 * runs_[i].first, 2 * runs_[i].size()).setConstant(noises_[i]);
    return noise;
  }

  Vector mean;
  Matrix covariance;
  double log_evidence = 0;

 private:
  const std::vector<fit::Run>& runs_;
  Matrix design_;
  Vector data_;
  std::vector<Group> groups_;
  double least_noise_;
  std::vector<double> noises_;
  std::vector<Matrix> grams_;
  std::vector<Vector> loads_;
  Vector residual_;
};

}  // namespace

LinearPosterior::LinearPosterior(const fit::Weighting& by_peak, const Vector& predicted, const Matrix& slopes,
                                 const Vector& parameters, const Prior& prior, const ErrorFloor& floor) {
  const Eigen::Index count = prior.size();
  const Vector deviations = Vector::Map(prior.deviations.data(), count);
  Vector offset = (parameters - Vector::Map(prior.means.data(), count)).cwiseQuotient(deviations);
  for (const Eigen::Index i : prior.periodic) offset[i] = 0;
  Matrix design = by_peak.columns(slopes) * deviations.asDiagonal();
  const Vector residual = by_peak.residual(predicted);
  Vector data = residual + design * offset;

  std::vector<Group> groups(1);
  for (Eigen::Index i = 0; i < count; ++i)
    if (prior.is_roughness[i]) groups[0].columns.push_back(i);
  for (const auto& [size, length] : {std::pair{floor.smooth, smooth_length}, {floor.wavy, wavy_length}}) {
    if (size == 0) continue;
    const Matrix errors = fit::smooth_errors(by_peak, predicted, length);
    Group& group = groups.emplace_back(Group{.least = 1});
    for (Eigen::Index i = 0; i < errors.cols(); ++i) group.columns.push_back(design.cols() + i);
    design.conservativeResize(Eigen::NoChange, design.cols() + errors.cols());
    design.rightCols(errors.cols()) = size * errors;
  }

  Regression regression(by_peak.observations().runs(), std::move(design), std::move(data), std::move(groups),
                        floor.noise);
  regression.start_at(residual.norm() / std::sqrt(residual.size()));
  regression.solve();
  for (int round = 0; round < rounds_of_sizing; ++round) {
    regression.resize();
    regression.solve();
  }
  log_evidence_ = regression.log_evidence;
  precision_ = regression.precision_of(count);
  step_ = regression.mean.head(count) - offset;
  influence_ = regression.influence_on(count);
  noise_ = regression.noise_by_entry();

  log_evidence_in_place_ = log_evidence_ - step_.dot(precision_ * step_) / 2;
  if (log_evidence_in_place_ > log_evidence_ - 1) return;
  regression.raise_noise_to(residual);
  regression.solve();
  const Vector step = regression.mean.head(count) - offset;
  log_evidence_in_place_ = std::max(
      log_evidence_in_place_, regression.log_evidence - step.dot(regression.precision_of(count) * step) / 2);
}

}  // namespace foucault::outline
