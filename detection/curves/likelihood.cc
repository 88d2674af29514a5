#include "foucault/detection/curves/likelihood.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <numeric>

#include "foucault/support/dense/factorisations.h"
#include "foucault/support/line_fit.h"

namespace foucault::detection {
namespace {

/// A function of u, with its slope and the negative of its curvature.
struct Expansion {
  double value;
  double slope;
  double information;
};

Expansion expansion_of(Term::Kind kind, double u) {
  if (kind == Term::Kind::normal_density) return {-u * u / 2, -u, 1};
  if (kind == Term::Kind::logistic) {
    const double miss = 1 / (1 + std::exp(u));
    return {std::min(u, 0.0) - std::log1p(std::exp(-std::abs(u))), miss, miss / (1 + std::exp(-u))};
  }
  const double log_density = -u * u / 2 - std::log(2 * pi) / 2;
  // Farther out Φ underflows, and the asymptote of Mills's ratio is good to five digits.
  const double log_tail =
      u > -30 ? std::log(std::erfc(-u / std::sqrt(2)) / 2) : log_density - std::log(-u - 1 / u);
  const double hazard = std::exp(log_density - log_tail);
  return {log_tail, hazard, hazard * (hazard + u)};
}

struct Sums {
  double value = 0;
  Coefficients slope{};
  std::array<Coefficients, 4> information{};
};

Sums sums_at(std::span<const Term> terms, int count, const Coefficients& parameters) {
  Sums sums;
  double density_weight = 0;
  for (const auto& [kind, row, weight, offset] : terms) {
    const Expansion own =
        expansion_of(kind, std::inner_product(row.begin(), row.begin() + count, parameters.begin(), offset));
    if (kind == Term::Kind::normal_density) density_weight += weight;
    sums.value += weight * own.value;
    for (int i = 0; i < count; ++i) {
      sums.slope[i] += weight * own.slope * row[i];
      for (int j = i; j < count; ++j) sums.information[i][j] += weight * own.information * row[i] * row[j];
    }
  }
  if (density_weight > 0) {
    sums.value += density_weight * std::log(parameters[0]);
    sums.slope[0] += density_weight / parameters[0];
    sums.information[0][0] += density_weight / (parameters[0] * parameters[0]);
  }
  return sums;
}

}  // namespace

double Maximum::covariance_of(const Coefficients& one, const Coefficients& other) const {
  double sum = 0;
  for (int i = 0; i < covariance.rows(); ++i)
    for (int j = 0; j < covariance.cols(); ++j) sum += one[i] * covariance(i, j) * other[j];
  return sum;
}

std::optional<Maximum> maximise(std::span<const Term> terms, int count, Coefficients start) {
  // The data are standardised, so a parameter this large is on its way to infinity.
  constexpr double runaway = 1e7;
  Maximum found{start};
  Sums sums = sums_at(terms, count, start);
  for (int iteration = 0; iteration < 200; ++iteration) {
    RealRows information(count, count);
    for (int i = 0; i < count; ++i)
      for (int j = 0; j < count; ++j) information(i, j) = sums.information[i][j];
    const std::optional<Cholesky> factor = Cholesky::of(std::move(information));
    if (!factor) return std::nullopt;
    found.covariance = factor->solve(Eigen::MatrixXd::Identity(count, count));
    found.log_likelihood = sums.value;
    if (found.covariance_of(sums.slope, sums.slope) < 1e-11 * (1 + std::abs(sums.value))) return found;
    const Coefficients from = found.parameters, slope = sums.slope;
    for (int halvings = 0;; ++halvings) {
      if (halvings > 60) return std::nullopt;
      for (int i = 0; i < count; ++i) {
        Coefficients unit{};
        unit[i] = 1;
        found.parameters[i] = from[i] + std::ldexp(found.covariance_of(unit, slope), -halvings);
      }
      sums = sums_at(terms, count, found.parameters);
      if (sums.value >= found.log_likelihood) break;
    }
    if (std::ranges::any_of(found.parameters, [](double value) { return std::abs(value) > runaway; })) break;
  }
  return std::nullopt;
}

double chi_square_p_value(double chi_square) { return std::erfc(std::sqrt(std::max(chi_square, 0.0) / 2)); }

double root_beyond(const std::function<double(double)>& function, double start) {
  double low = start;
  for (int doublings = 0; doublings < 12; ++doublings) {
    const double high = start + std::ldexp(0.02, doublings);
    if (function(high) < 0) {
      low = high;
      continue;
    }
    if (low == start && function(low) >= 0) return low;
    std::uintmax_t steps = 100;
    const auto is_close = [](double a, double b) { return std::abs(a - b) < 1e-7; };
    return boost::math::tools::toms748_solve(function, low, high, is_close, steps).second;
  }
  return not_a_number;
}

Standardised::Standardised(const std::vector<double>& values, Scale scale) : scale_(scale) {
  LineFit<double> moments;
  for (const double value : values) moments.add(on_scale(value, scale), 0);
  mean_ = moments.mean_x();
  if (moments.scatter_x() > 0) deviation_ = std::sqrt(moments.scatter_x() / values.size());
}

Standardised standardised_sizes(const Trials& trials, Scale scale) {
  std::vector<double> sizes(trials.flawed.size());
  std::ranges::transform(trials.flawed, sizes.begin(), &Trial::size);
  return {sizes, scale};
}

double normal_quantile(double probability) { return -std::sqrt(2) * boost::math::erfc_inv(2 * probability); }

}  // namespace foucault::detection
