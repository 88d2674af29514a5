#include "foucault/inverse/fit/joint_fit.h"

#include <algorithm>
#include <optional>

#include "foucault/inverse/fit/joint_noise.h"
#include "foucault/inverse/fit/mixture.h"
#include "foucault/inverse/fit/tangent.h"

namespace foucault::fit {
namespace {

constexpr int most_joint_steps = 30;
/// A step that is this share of every interval's half-width is the last.
constexpr double negligible_step = 0.1;

/// The step with those parameters held that press on their bounds.
Vector step_within_bounds(const JointProblem& problem, LinearProblem linear, Vector step) {
  for (bool holds_more = true; holds_more;) {
    holds_more = false;
    for (Eigen::Index i = 0; i < step.size(); ++i)
      if (!linear.parameters[i].is_held && problem.presses_on_bound(i, step[i]))
        holds_more = linear.parameters[i].is_held = true;
    if (holds_more) step = posterior_of(linear).step;
  }
  for (Eigen::Index i = 0; i < step.size(); ++i)
    if (linear.parameters[i].is_held) step[i] = 0;
  return step;
}

void summarise(const JointProblem& problem, const Posterior& posterior, const std::vector<ProbeError>& errors,
               JointFit& fit) {
  for (std::size_t i = 0; i < problem.measurements().size(); ++i)
    fit.points.push_back(problem.trial(i).point);
  const std::vector<double> values = problem.trial(0).errors;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const double half_width = posterior.half_widths[problem.first_error() + i] * errors[i].deviation;
    fit.errors.push_back({errors[i].key, values[i], std::max(values[i] - half_width, errors[i].min),
                          std::min(values[i] + half_width, errors[i].max)});
  }
  std::vector<Eigen::Index> others;
  for (Eigen::Index i = 0; i < posterior.step.size(); ++i)
    if (i < problem.first_error() || i >= problem.first_error() + std::ssize(errors)) others.push_back(i);
  const Vector variances = ridge_solve(posterior.precision(others, others), 0,
                                       Matrix::Identity(std::ssize(others), std::ssize(others)))
                               .diagonal();
  fit.half_widths = fit.half_widths_of_data = Vector(fit.points[0].size());
  for (Eigen::Index i = 0; i < fit.half_widths.size(); ++i) {
    fit.half_widths[i] = posterior.half_widths[i] * problem.unit(i);
    fit.half_widths_of_data[i] = normal_95th_percentile * std::sqrt(variances[i]) * problem.unit(i);
  }
}

}  // namespace

JointFit fit_jointly(JointProblem problem, const std::vector<ProbeError>& errors) {
  JointFit fit;
  Posterior posterior;
  Vector previous;
  double damping = 1;
  for (int count = 0; count < most_joint_steps && !fit.converged; ++count) {
    const JointTangent tangent = problem.tangent();
    fit.solves += problem.measurements().size();
    const JointNoise noise(problem.measurements(), tangent);
    const LinearProblem linear = noise.whitened(tangent, problem.parameters());
    posterior = posterior_of(linear);
    fit.weights =
        noise.weights().head(problem.measurements().front().observations->data().size()) / posterior.noise;
    const Vector step = step_within_bounds(problem, linear, posterior.step);
    // The account of the errors changes with the point, and two accounts can pull to and fro for ever.
    const Vector relative = step.cwiseQuotient(posterior.half_widths);
    if (count > 0 && relative.dot(previous) < -0.5 * previous.squaredNorm()) damping /= 2;
    previous = relative;
    const double share = problem.trusted_share(damping * step);
    problem.move(share * damping * step);
    fit.converged = damping * relative.cwiseAbs().maxCoeff() < negligible_step;
  }
  fit.smooth_error = posterior.smooth_error;
  summarise(problem, posterior, errors, fit);
  return fit;
}

}  // namespace foucault::fit
