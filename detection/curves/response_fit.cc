#include "foucault/detection/curves/response_fit.h"

#include <algorithm>
#include <boost/math/distributions/non_central_t.hpp>
#include <cmath>
#include <numeric>

#include "foucault/support/line_fit.h"

namespace foucault::detection {
namespace {

// Wald's bound is named for 95 %, but lies above the true a90 in only 90 % of trials with 40 flaws, and in 92
// % with 90. The tolerance bound has the full 95 %. Where the two differ by less than flaws' sizes are known
// to, the figure that other programs give is worth more, and it is widened only to `least_confidence`. That
// keeps the handbook's worked examples to 0.5 %.
constexpr double immaterial_difference = 0.015;
constexpr double least_confidence = 0.935;
/// From this many flaws on, the two bounds are one.
constexpr double many_flaws = 5000;

double within_limits(double response, const PodOptions& options) {
  return std::clamp(response, options.floor.value_or(-infinity), options.ceiling.value_or(infinity));
}

Standardised standardised_responses(const Trials& trials, const PodOptions& options) {
  if (!options.threshold)
    throw InputError("{}: responses need --threshold, above which a flaw is called", trials.source);
  if (options.floor.value_or(-infinity) >= options.ceiling.value_or(infinity))
    throw InputError("{}: the floor must lie below the ceiling", trials.source);
  if (within_limits(*options.threshold, options) != *options.threshold)
    throw InputError(
        "{}: the threshold must lie between the floor and the ceiling, where responses can be read",
        trials.source);
  std::vector<double> responses;
  responses.reserve(trials.flawed.size());
  for (const Trial& trial : trials.flawed) responses.push_back(within_limits(trial.outcome, options));
  if (options.response_scale == Scale::log && std::min(std::ranges::min(responses), *options.threshold) <= 0)
    throw InputError(
        "{}: on a log scale, responses and the threshold must be above 0; give a --floor that is",
        trials.source);
  return {responses, options.response_scale};
}

}  // namespace

bool is_censored(double response, const PodOptions& options) {
  return response <= options.floor.value_or(-infinity) || response >= options.ceiling.value_or(infinity);
}

ResponseFit::ResponseFit(const Trials& trials, const PodOptions& options)
    : options_(options),
      size_(standardised_sizes(trials, options.size_scale)),
      response_(standardised_responses(trials, options)),
      threshold_(response_(options.threshold.value_or(0))) {
  double uncensored = 0;
  for (const auto& [size, response, weight] : trials.flawed) {
    const double x = size_(size), y = response_(within_limits(response, options));
    const double sign = response >= options.ceiling.value_or(infinity) ? -1 : 1;
    const bool is_read = !is_censored(response, options);
    terms_.push_back({is_read ? Term::Kind::normal_density : Term::Kind::normal_tail,
                      {sign * y, -sign, -sign * x, -sign * x * x},
                      weight});
    if (is_read) uncensored += weight;
  }
  if (uncensored < 4.5)
    throw NoBound(
        "{}: only {:.0f} flaws have a response between floor and ceiling, and a line with its scatter needs "
        "five",
        trials.source, uncensored);
  const std::optional<Maximum> best = maximise(terms_, 3, {1});
  if (!best)
    throw NoBound("{}: the responses have no scatter about their line, so they give no probability",
                  trials.source);
  best_ = *best;
  if (best_.parameters[2] <= normal_quantile(0.975) * std::sqrt(best_.covariance(2, 2)))
    throw NoBound("{}: these trials do not show that the response grows with size, so they bound no size",
                  trials.source);
  if (tolerance_bound_at(0.9, confidence_) < (1 + immaterial_difference) * wald_bound_at(0.9))
    confidence_ = least_confidence;
}

ResponseLine ResponseFit::line() const {
  const double scatter = response_.deviation() / best_.parameters[0];
  const double slope = scatter * best_.parameters[2] / size_.deviation();
  return {response_.mean() + scatter * best_.parameters[1] - slope * size_.mean(), slope, scatter};
}

double ResponseFit::standard_size_at(double pod) const {
  return (best_.parameters[0] * threshold_ + normal_quantile(pod) - best_.parameters[1]) /
         best_.parameters[2];
}

double ResponseFit::wald_bound_at(double pod) const {
  const double x = standard_size_at(pod);
  const Coefficients gradient{threshold_, -1, -x};
  return size_.original(x + normal_quantile(0.95) * std::sqrt(best_.covariance_of(gradient, gradient)) /
                                best_.parameters[2]);
}

// Without censoring this is the exact one-sided tolerance bound of a regression, by the noncentral t. With
// it, the number of flaws is that which would tell the scatter as well, and the part of the line's error that
// goes with the scatter's is counted with that.
double ResponseFit::tolerance_bound_at(double pod, double confidence) const {
  const double scatter = 1 / best_.parameters[0];
  const Coefficients scatter_gradient{-scatter * scatter};
  const double scatter_variance = best_.covariance_of(scatter_gradient, scatter_gradient);
  const double flaws = scatter * scatter / (2 * scatter_variance), freedom = flaws - 2;
  if (flaws > many_flaws) return wald_bound_at(pod);
  if (freedom < 1) return not_a_number;
  const auto excess_confidence = [&](double x) {
    const double mean = scatter * (best_.parameters[1] + best_.parameters[2] * x);
    const Coefficients gradient{-mean * scatter, scatter, x * scatter};
    const double coupling = best_.covariance_of(gradient, scatter_gradient) / scatter_variance;
    const double error =
        std::sqrt(best_.covariance_of(gradient, gradient) - coupling * coupling * scatter_variance);
    const boost::math::non_central_t distribution(freedom,
                                                  (normal_quantile(pod) - coupling) * scatter / error);
    return cdf(distribution, (mean - coupling * scatter - threshold_) / error * std::sqrt(freedom / flaws)) -
           confidence;
  };
  return size_.original(root_beyond(excess_confidence, standard_size_at(pod)));
}

double ResponseFit::bound_at(double pod) const {
  const double bound = tolerance_bound_at(pod, confidence_);
  return std::isnan(bound) ? bound : std::max(bound, wald_bound_at(pod));
}

std::vector<Check> ResponseFit::checks() const {
  std::vector<Check> checks;
  if (const std::optional<Maximum> bent = maximise(terms_, 4, best_.parameters))
    checks.push_back({"the response follows a straight line on these scales",
                      chi_square_p_value(2 * (bent->log_likelihood - best_.log_likelihood))});
  const Coefficients& parameters = best_.parameters;
  LineFit<double> squares;
  std::array<double, 5> moments{};
  for (const Term& term : terms_) {
    const double x = -term.row[2], mean = parameters[1] + parameters[2] * x;
    // Near the floor or the ceiling, the residuals that can be read are not a fair sample.
    const auto is_cut_at = [&](double deviations) {
      return is_censored(response_.original((mean + deviations) / parameters[0]), options_);
    };
    if (term.kind != Term::Kind::normal_density || is_cut_at(-1.5) || is_cut_at(1.5)) continue;
    const double residual = parameters[0] * term.row[0] - mean;
    squares.add(x, residual * residual, term.weight);
    for (std::size_t k = 0; k < moments.size(); ++k) moments[k] += term.weight * std::pow(residual, k);
  }
  const double count = moments[0];
  if (count < 10) return checks;
  // Koenker's form of the Breusch-Pagan test, then the Jarque-Bera test.
  checks.push_back({"the scatter is the same at all sizes",
                    chi_square_p_value(count * std::pow(squares.correlation(), 2))});
  const double variance = moments[2] / count, skewness = moments[3] / count / std::pow(variance, 1.5);
  const double kurtosis = moments[4] / count / (variance * variance) - 3;
  checks.push_back(
      {"the scatter is normal", std::exp(-count * (skewness * skewness + kurtosis * kurtosis / 4) / 12)});
  return checks;
}

}  // namespace foucault::detection
