#include "foucault/inverse/fit/surrogate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/inverse/fit/tangent.h"
#include "foucault/support/error.h"
#include "foucault/support/random.h"

namespace foucault::fit {
namespace {

constexpr Eigen::Index most_cases_for_tuning = 300;
constexpr Eigen::Index most_outputs_for_tuning = 32;
constexpr std::size_t nearest_checks = 20;

Matrix columns_of(std::span<const Point> points, std::size_t dimensions) {
  Matrix columns(dimensions, points.size());
  for (std::size_t i = 0; i < points.size(); ++i) columns.col(i) = Vector::Map(points[i].data(), dimensions);
  return columns;
}

Vector stacked(const Readings& readings) {
  const std::size_t size = 2 * readings.base.size();
  Vector values(2 * size);
  values << Vector::Map(reinterpret_cast<const double*>(readings.base.data()), size),
      Vector::Map(reinterpret_cast<const double*>(readings.delta.data()), size);
  return values;
}

Readings unstacked(const Vector& values) {
  Readings readings;
  const std::size_t size = values.size() / 4;
  for (std::size_t i = 0; i < size; ++i) {
    readings.base.push_back(complex_at(values, i));
    readings.delta.push_back(complex_at(values, size + i));
  }
  return readings;
}

Matrix gaussians(const Matrix& centres, const Matrix& points, const Vector& lengths) {
  Matrix values(centres.cols(), points.cols());
  for (Eigen::Index i = 0; i < points.cols(); ++i)
    values.col(i) =
        (-0.5 *
         ((centres.colwise() - points.col(i)).array().colwise() / lengths.array()).square().colwise().sum())
            .exp();
  return values;
}

/// The ridge smooths over the cases' own mesh errors.
struct Kernel {
  Vector lengths;
  double ridge = 1e-7;

  [[nodiscard]] Matrix coefficients(const Matrix& centres, const Matrix& outputs) const {
    return ridge_solve(gaussians(centres, centres, lengths), ridge, outputs.transpose()).transpose();
  }
};

/// A compass search, for the least error on a quarter of the cases when built from the others.
Kernel tuned_kernel(const Matrix& points, const Matrix& outputs) {
  const Eigen::Index checked = std::min(points.cols() / 4, most_cases_for_tuning);
  const Eigen::Index used = std::min(points.cols() - checked, most_cases_for_tuning);
  const auto error_of = [&](const Kernel& kernel) {
    return (kernel.coefficients(points.leftCols(used), outputs.leftCols(used)) *
                gaussians(points.leftCols(used), points.rightCols(checked), kernel.lengths) -
            outputs.rightCols(checked))
        .norm();
  };
  Kernel best{Vector::Constant(points.rows(), 0.5)};
  double least = error_of(best);
  for (const double factor : {2.0, 0.5, 2.0, 0.5, 1.3, 1 / 1.3})
    for (Eigen::Index axis = 0; axis <= points.rows(); ++axis)
      for (int step = 0; step < 4; ++step) {
        Kernel trial = best;
        if (axis < points.rows())
          trial.lengths[axis] *= factor;
        else
          trial.ridge = std::max(trial.ridge * std::pow(factor, 3), 1e-11);
        const double error = error_of(trial);
        if (!(error < 0.99 * least)) break;
        best = trial;
        least = error;
      }
  return best;
}

/// Weights that give each varying output about the same size, so that all channels count.
Vector balancing_weights(const Matrix& variation, const Vector& mean) {
  const Eigen::ArrayXd spread = variation.rowwise().norm() / std::sqrt(variation.cols());
  const Eigen::ArrayXd negligible = 1e-6 * mean.array().abs() + 1e-9 * spread.maxCoeff() + 1e-300;
  return (spread > negligible).select(spread.inverse(), 0);
}

/// A few random mixtures of the outputs have about the same errors as all of them.
Matrix sketch(const Matrix& outputs) {
  Random random(0);
  Matrix mixtures(most_outputs_for_tuning, outputs.rows());
  for (double& weight : mixtures.reshaped()) weight = random.normal();
  return mixtures * outputs;
}

void check_coverage(const std::vector<Range>& unknowns, const Matrix& points, const std::string& source) {
  const std::size_t fewest = 20 * unknowns.size() + 5;
  if (static_cast<std::size_t>(points.cols()) < fewest)
    throw InputError(
        "{}: only {} cases are of this scenario's set-up and shape, and a surrogate needs {}; "
        "simulate the scenario with a larger count",
        source, points.cols(), fewest);
  for (std::size_t i = 0; i < unknowns.size(); ++i)
    if (points.row(i).minCoeff() > 0.2 || points.row(i).maxCoeff() < 0.8)
      throw InputError(
          "{}: its cases span {} from {:.4g} to {:.4g} only, but the scenario's range is {} to {}", source,
          unknowns[i].key, unknowns[i].at(points.row(i).minCoeff()), unknowns[i].at(points.row(i).maxCoeff()),
          unknowns[i].min, unknowns[i].max);
}

}  // namespace

Surrogate::Surrogate(std::vector<Range> unknowns, const std::vector<Point>& points,
                     const std::vector<Readings>& readings, double tolerance, const std::string& source)
    : unknowns_(std::move(unknowns)), tolerance_(tolerance) {
  const Matrix all_points = columns_of(points, unknowns_.size());
  check_coverage(unknowns_, all_points, source);
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  Random(0).shuffle(order);
  const Eigen::Index count = std::min(order.size(), most_cases), checked = count / 5, used = count - checked;
  Matrix inputs(all_points.rows(), count), outputs(4 * readings[0].base.size(), count);
  for (Eigen::Index i = 0; i < count; ++i) {
    inputs.col(i) = all_points.col(order[i]);
    outputs.col(i) = stacked(readings[order[i]]);
  }
  mean_ = outputs.leftCols(used).rowwise().mean();
  outputs.colwise() -= mean_;
  const Vector weights = balancing_weights(outputs, mean_);

  centres_ = inputs.leftCols(used);
  const Kernel kernel = tuned_kernel(centres_, sketch(weights.asDiagonal() * outputs.leftCols(used)));
  lengths_ = kernel.lengths;
  coefficients_ = kernel.coefficients(centres_, outputs.leftCols(used));
  check_points_ = inputs.rightCols(checked);
  check_errors_ = coefficients_ * gaussians(centres_, check_points_, lengths_) - outputs.rightCols(checked);
  measured_error_ = (weights.asDiagonal() * check_errors_).norm() /
                    ((weights.asDiagonal() * outputs.rightCols(checked)).norm() + 1e-300);
}

std::vector<Readings> Surrogate::survey(std::span<const Point> points) const {
  const Matrix outputs = coefficients_ * gaussians(centres_, columns_of(points, unknowns_.size()), lengths_);
  std::vector<Readings> readings;
  readings.reserve(points.size());
  for (Eigen::Index i = 0; i < outputs.cols(); ++i) readings.push_back(unstacked(outputs.col(i) + mean_));
  return readings;
}

std::vector<Readings> Surrogate::around(const Point& centre, std::span<const Point> nearby, Accuracy) const {
  std::vector<Point> points{centre};
  points.insert(points.end(), nearby.begin(), nearby.end());
  return survey(points);
}

std::vector<Readings> Surrogate::error_samples(const Point& point) const {
  const Vector closeness = gaussians(check_points_, columns_of({&point, 1}, point.size()), lengths_);
  std::vector<Eigen::Index> order(closeness.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return closeness[a] > closeness[b]; });
  std::vector<Readings> samples;
  for (std::size_t i = 0; i < std::min(nearest_checks, order.size()); ++i)
    samples.push_back(unstacked(check_errors_.col(order[i])));
  return samples;
}

}  // namespace foucault::fit
