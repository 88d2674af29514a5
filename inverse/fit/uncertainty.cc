#include "foucault/inverse/fit/uncertainty.h"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "foucault/inverse/fit/mixture.h"
#include "foucault/inverse/fit/smooth_errors.h"
#include "foucault/support/dense/factorisations.h"

namespace foucault::fit {
namespace {

/// From an error in gain alone to ripples a quarter as wide as the signal.
constexpr std::array correlation_lengths{4.0, 2.0, 1.0, 0.5, 0.25};
/// The process has from a tenth to a million times the noise's variance.
constexpr int lowest_ratio_step = -3, highest_ratio_step = 18;
constexpr double ratio_steps_per_decade = 3;
constexpr double prior_of_noise_alone = 0.8;
/// The errors that are stated, not seen, change over twice the signal's own spread.
constexpr double length_of_stated_errors = 2;
/// The weights make the errors' variance about 1. With no data, the interval is a whole range each way.
constexpr double ridge_of_ranges = normal_95th_percentile * normal_95th_percentile;

/// One account of the errors.
struct Hypothesis {
  double log_weight = 0;
  Vector variances;  ///< Of the unknowns.
};

/// The linearised fit, in weighted units.
struct LinearFit {
  Matrix jacobian;
  Matrix inverse_normal;
  Matrix influence;  ///< The unknowns move by its transpose times an error in the readings.
  Vector residual;
  double freedom = 0;

  [[nodiscard]] Matrix unabsorbed(const Matrix& errors) const {
    return errors - jacobian * (influence.transpose() * errors);
  }
  [[nodiscard]] Vector variances_from(const Matrix& errors) const {
    return (influence.transpose() * errors).rowwise().squaredNorm();
  }
  [[nodiscard]] Vector variances_from_noise() const { return influence.colwise().squaredNorm(); }
};

/// Adds a hypothesis for each ratio of the process's variance to the noise's, the noise being estimated.
void add_process(const LinearFit& fit, const Matrix& errors, double log_prior, std::vector<Hypothesis>& all) {
  if (!(errors.squaredNorm() > 0)) return;
  const Matrix unit = errors * std::sqrt(errors.rows() / errors.squaredNorm());
  const Matrix visible = fit.unabsorbed(unit);
  const SymmetricEigenpairs modes = symmetric_eigenpairs(Matrix(visible.transpose() * visible));
  const Eigen::ArrayXd strengths = modes.values.cwiseMax(0);
  const Eigen::ArrayXd shown = (modes.vectors.transpose() * (visible.transpose() * fit.residual)).cwiseAbs2();
  const Vector from_noise = fit.variances_from_noise(), from_process = fit.variances_from(unit);
  const double power = fit.residual.squaredNorm();
  for (int step = lowest_ratio_step; step <= highest_ratio_step; ++step) {
    const double ratio = std::pow(10, step / ratio_steps_per_decade);
    const double noise = std::max(power - (ratio * shown / (1 + ratio * strengths)).sum(), 1e-12 * power);
    all.push_back(
        {log_prior - 0.5 * (1 + ratio * strengths).log().sum() - 0.5 * fit.freedom * std::log(noise),
         noise / fit.freedom * (from_noise + ratio * from_process)});
  }
}

/// Noise alone; or with it an error in gain and phase, which follows the signal, or a wandering baseline.
std::vector<Hypothesis> hypotheses(const LinearFit& fit, const Solution& solution) {
  const double power = fit.residual.squaredNorm();
  std::vector<Hypothesis> all{{std::log(prior_of_noise_alone) - 0.5 * fit.freedom * std::log(power),
                               power / fit.freedom * fit.variances_from_noise()}};
  const std::array<Vector, 2> envelopes{solution.best.tangent.predicted,
                                        solution.weighting.weights().cwiseInverse()};
  const double count =
      envelopes.size() * correlation_lengths.size() * (highest_ratio_step - lowest_ratio_step + 1);
  for (const Vector& envelope : envelopes)
    for (const double length : correlation_lengths)
      add_process(fit, smooth_errors(solution.weighting, envelope, length),
                  std::log((1 - prior_of_noise_alone) / count), all);

  const auto by_weight = [](const Hypothesis& a, const Hypothesis& b) { return a.log_weight < b.log_weight; };
  const double highest = std::max_element(all.begin(), all.end(), by_weight)->log_weight;
  for (Hypothesis& hypothesis : all) hypothesis.log_weight -= highest;
  std::erase_if(all, [](const Hypothesis& hypothesis) { return hypothesis.log_weight < -12; });
  return all;
}

/// The half-width that holds 90 % of the mixture of the hypotheses' distributions.
double mixture_half_width(const std::vector<Hypothesis>& all, Eigen::Index unknown) {
  std::vector<WeightedNormal> mixture;
  mixture.reserve(all.size());
  for (const Hypothesis& each : all)
    mixture.push_back({std::exp(each.log_weight), 0, std::sqrt(each.variances[unknown])});
  return half_width_of(mixture);
}

/// The widening for noise levels that were estimated from the same few readings: Student's t with
/// Satterthwaite's degrees of freedom, and Meier's term for the weights that follow from them.
double small_sample_factor(const LinearFit& fit, const Observations& observations, Eigen::Index unknown) {
  const Vector influence = fit.influence.col(unknown);
  std::vector<double> shares(observations.pool_count()), freedoms(shares.size());
  for (const Run& run : observations.runs()) {
    shares[run.pool()] += power_in(run, influence) / (influence.squaredNorm() + 1e-300);
    freedoms[run.pool()] += run.numbers() * fit.freedom / observations.read_count();
  }
  double inverse_freedom = 1e-9, inflation = 1;
  for (std::size_t pool = 0; pool < shares.size(); ++pool) {
    inverse_freedom += shares[pool] * shares[pool] / std::max(freedoms[pool], 1.0);
    inflation += 4 * shares[pool] * (1 - shares[pool]) / std::max(freedoms[pool], 1.0);
  }
  const boost::math::students_t student(1 / inverse_freedom);
  return std::sqrt(inflation) * quantile(student, 0.95) / normal_95th_percentile;
}

/// From the errors that are known whatever the residual shows, but for the model error.
Vector stated_variances(const LinearFit& fit, const Problem& problem, const Solution& solution) {
  const Tangent& best = solution.best.tangent;
  const Weighting& weighting = solution.weighting;
  const FitOptions& options = problem.observations.options();
  Vector variances = fit.variances_from(options.gain_error * weighting(best.predicted));
  variances += std::pow(typical_solver_error(problem.model), 2) *
               fit.variances_from(smooth_errors(weighting, best.predicted, length_of_stated_errors));
  const std::vector<Readings> samples = problem.model.error_samples(best.point);
  for (Readings sample : samples) {
    for (std::size_t i = 0; i < sample.base.size(); ++i) {
      sample.base[i] += best.readings.base[i];
      sample.delta[i] += best.readings.delta[i];
    }
    variances += fit.variances_from(weighting(problem.observations.predicted(sample) - best.predicted)) /
                 samples.size();
  }
  return variances;
}

/// From the options' model error, in the signals that nothing has calibrated.
Vector model_error_variances(const LinearFit& fit, const Solution& solution, bool in_levels) {
  const Observations& observations = solution.weighting.observations();
  const FitOptions& options = observations.options();
  Vector envelope = solution.best.tangent.predicted;
  for (const Run& run : observations.runs())
    if (run.is_level ? !in_levels : options.is_calibrated)
      envelope.segment(2 * run.first, 2 * run.size()).setZero();
  return std::pow(options.model_error, 2) *
         fit.variances_from(smooth_errors(solution.weighting, envelope, length_of_stated_errors));
}

/// `known` is the precision that each unknown has from other measurements.
LinearFit linear_fit(const Problem& problem, const Solution& solution, const Vector& known) {
  const Tangent& best = solution.best.tangent;
  const Eigen::Index unknowns = best.slopes.cols();
  LinearFit fit{.jacobian = solution.weighting.columns(best.slopes),
                .freedom = static_cast<double>(problem.observations.free_count() - unknowns)};
  fit.inverse_normal = ridge_solve(fit.jacobian.transpose() * fit.jacobian + Matrix(known.asDiagonal()),
                                   ridge_of_ranges, Matrix::Identity(unknowns, unknowns));
  fit.influence = fit.jacobian * fit.inverse_normal;
  fit.residual = fit.unabsorbed(solution.weighting.residual(best.predicted));
  return fit;
}

Vector variances_of(const Vector& half_widths) { return (half_widths / normal_95th_percentile).cwiseAbs2(); }
Vector half_widths_of(const Vector& variances) { return normal_95th_percentile * variances.cwiseSqrt(); }

}  // namespace

Uncertainty uncertainty_of(const Problem& problem, const Solution& solution) {
  if (problem.model.unknowns().empty()) return {};
  const LinearFit fit = linear_fit(problem, solution, Vector::Zero(std::ssize(problem.model.unknowns())));
  const Vector from_ranges = ridge_of_ranges * fit.inverse_normal.colwise().squaredNorm();
  Vector variances = from_ranges + stated_variances(fit, problem, solution);
  if (fit.freedom >= 1 && fit.residual.squaredNorm() > 0) {
    const std::vector<Hypothesis> all = hypotheses(fit, solution);
    for (Eigen::Index i = 0; i < variances.size(); ++i)
      variances[i] += std::pow(mixture_half_width(all, i) *
                                   small_sample_factor(fit, problem.observations, i) / normal_95th_percentile,
                               2);
  }
  return {half_widths_of(variances + model_error_variances(fit, solution, true)), half_widths_of(variances),
          fit.inverse_normal, ridge_of_ranges};
}

Uncertainty uncertainty_of(const Problem& problem, const Solution& solution, const JointFit& joint,
                           const KnownProbe& probe) {
  if (problem.model.unknowns().empty()) return {};
  Vector known = variances_of(joint.half_widths_of_data).cwiseInverse();
  for (Eigen::Index i = 0; i < known.size(); ++i)
    if (probe.standards.empty() || !problem.model.unknowns()[i].meaning.is_of_probe_part()) known[i] = 0;
  const LinearFit fit = linear_fit(problem, solution, known);
  const Vector stated = stated_variances(fit, problem, solution);
  return {half_widths_of(variances_of(joint.half_widths) + stated +
                         model_error_variances(fit, solution, probe.keeps_model_error)),
          half_widths_of(variances_of(joint.half_widths_of_data) + stated),
          fit.inverse_normal,
          ridge_of_ranges,
          !probe.keeps_model_error,
          std::ranges::any_of(probe.standards, &Standard::is_unexplained)};
}

}  // namespace foucault::fit
