#include "foucault/inverse/fit/descent.h"

#include <ceres/cost_function.h>
#include <ceres/iteration_callback.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <algorithm>
#include <optional>

#include "foucault/support/error.h"

namespace foucault::fit {
namespace {

/// What a step on a rough mesh must take off the sum of squares, in variances of one number.
constexpr double least_rough_gain = 0.3;

/// The residual's derivatives. An unknown that presses against its bound gets none: Ceres only clips its
/// steps, and would crawl along the bound.
Matrix free_jacobian(const Weighting& weighting, const Tangent& tangent, const Vector& residual) {
  Matrix jacobian = -weighting.columns(tangent.slopes);
  for (Eigen::Index i = 0; i < jacobian.cols(); ++i) {
    const double gradient = jacobian.col(i).dot(residual);
    if (gradient > 0 ? tangent.point[i] <= 0 : tangent.point[i] >= 1) jacobian.col(i).setZero();
  }
  return jacobian;
}

/// Ceres asks for a point's residual and later for its derivatives; one solve gives both.
class Misfit final : public ceres::CostFunction {
 public:
  Misfit(Problem& problem, const Weighting& weighting, Tangent start)
      : problem_(problem), weighting_(weighting), best_(std::move(start)), latest_(best_) {
    set_num_residuals(static_cast<int>(best_.predicted.size()));
    mutable_parameter_block_sizes()->push_back(static_cast<int>(best_.point.size()));
  }

  bool Evaluate(const double* const* parameters, double* residuals, double** jacobians) const override {
    const Point point(parameters[0], parameters[0] + best_.point.size());
    if (point != latest_.point && !move_to(point)) return false;
    const Vector residual = weighting_.residual(latest_.predicted);
    std::copy(residual.begin(), residual.end(), residuals);
    if (jacobians != nullptr && jacobians[0] != nullptr)
      Eigen::Map<Matrix>(jacobians[0], point.size(), residual.size()) =
          free_jacobian(weighting_, latest_, residual).transpose();
    return true;
  }

  [[nodiscard]] const Tangent& best() const { return best_; }

 private:
  bool move_to(const Point& point) const {
    try {
      latest_ = problem_.tangent(point, best_.accuracy);
    } catch (const Error&) {
      return false;  // a corner of the ranges that cannot be solved: Ceres tries a shorter step
    }
    if (weighting_.residual(latest_.predicted).norm() < weighting_.residual(best_.predicted).norm())
      best_ = latest_;
    return true;
  }

  Problem& problem_;
  const Weighting& weighting_;
  mutable Tangent best_;
  mutable Tangent latest_;
};

/// Ends the descent once further solves would buy nothing.
class Finish final : public ceres::IterationCallback {
 public:
  Finish(const Problem& problem, const Weighting& weighting, const Misfit& misfit,
         std::span<const Minimum> known)
      : problem_(problem), weighting_(weighting), misfit_(misfit), known_(known) {}

  ceres::CallbackReturnType operator()(const ceres::IterationSummary& step) override {
    const Tangent& best = misfit_.best();
    const bool is_known = std::any_of(known_.begin(), known_.end(), [&](const Minimum& minimum) {
      return distance(minimum.tangent.point, best.point) < same_minimum;
    });
    // Each mesh has its own small error, so near the minimum a good step may seem to go uphill.
    const bool failed = step.iteration > 0 && !step.step_is_successful;
    return is_known || is_settled(best, failed) ? ceres::SOLVER_TERMINATE_SUCCESSFULLY
                                                : ceres::SOLVER_CONTINUE;
  }

 private:
  [[nodiscard]] bool is_settled(const Tangent& tangent, bool last_step_failed) const {
    const Vector residual = weighting_.residual(tangent.predicted);
    const Matrix jacobian = free_jacobian(weighting_, tangent, residual);
    const double variance = residual.squaredNorm() / problem_.observations.read_count();
    const Vector gradient = jacobian.transpose() * residual;
    const double gain = gradient.dot(ridge_solve(jacobian.transpose() * jacobian, variance, gradient).col(0));

    const bool is_rough = tangent.accuracy == ForwardModel::Accuracy::rough;
    const double mesh_error = (is_rough ? roughness : 1) * problem_.model.tolerance() / 10;
    const double mesh_power = mesh_error * mesh_error * weighting_.peak_power();
    if (last_step_failed) return gain < variance + mesh_power + std::sqrt(mesh_power * variance);
    return gain < (is_rough ? least_rough_gain : 0.02) * variance + 0.01 * mesh_power;
  }

  const Problem& problem_;
  const Weighting& weighting_;
  const Misfit& misfit_;
  std::span<const Minimum> known_;
};

}  // namespace

Minimum descend(Problem& problem, const Weighting& weighting, Tangent start, std::span<const Minimum> known) {
  if (start.point.empty()) return {std::move(start), true};
  Point point = start.point;
  const Vector residual = weighting.residual(start.predicted);
  Misfit misfit(problem, weighting, std::move(start));
  Finish finish(problem, weighting, misfit, known);

  ceres::Problem::Options borrowing;
  borrowing.cost_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
  ceres::Problem least_squares(borrowing);
  least_squares.AddResidualBlock(&misfit, nullptr, point.data());
  for (int i = 0; i < static_cast<int>(point.size()); ++i) {
    least_squares.SetParameterLowerBound(point.data(), i, 0);
    least_squares.SetParameterUpperBound(point.data(), i, 1);
  }

  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_QR;
  options.logging_type = ceres::SILENT;
  options.max_num_iterations = problem.model.is_costly() ? 25 : 80;
  options.max_num_line_search_step_size_iterations = 0;  // each trial would be a solve
  options.initial_trust_region_radius = 100;
  // Ceres damps each unknown by its own slope, and would throw one that hardly acts across its whole range.
  options.jacobi_scaling = false;
  options.min_lm_diagonal = std::max(residual.squaredNorm(), 1e-30);
  options.max_lm_diagonal = infinity;
  // At a kink, as where a flaw breaks through a face, the slopes promise a gain that no step brings.
  options.function_tolerance =
      misfit.best().accuracy == ForwardModel::Accuracy::rough ? least_rough_gain / residual.size() : 1e-9;
  options.gradient_tolerance = 0;
  options.parameter_tolerance = 1e-6;
  options.max_num_consecutive_invalid_steps = options.max_num_iterations + 1;
  options.callbacks.push_back(&finish);
  ceres::Solver::Summary summary;
  ceres::Solve(options, &least_squares, &summary);
  return {misfit.best(),
          summary.termination_type == ceres::USER_SUCCESS || summary.termination_type == ceres::CONVERGENCE};
}

}  // namespace foucault::fit
