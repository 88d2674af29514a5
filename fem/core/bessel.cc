#include "foucault/fem/core/bessel.h"

#include <array>
#include <cmath>

namespace foucault {
namespace {

constexpr double asymptotic_from = 22;
constexpr double negligible_squared = 1e-30;

/// Hankel's expansions (DLMF 10.40.1-2) without their leading factor: of K for z, of I for -z.
BesselPair hankel_series(Complex z) {
  const Complex step = 0.125 / z;
  BesselPair term{1, 1};
  BesselPair sum = term;
  for (int n = 1; std::norm(term.order1) > negligible_squared; ++n) {
    const double odd_squared = (2.0 * n - 1) * (2.0 * n - 1);
    term = {term.order0 * step * (-odd_squared / n), term.order1 * step * ((4 - odd_squared) / n)};
    sum = {sum.order0 + term.order0, sum.order1 + term.order1};
  }
  return sum;
}

struct PowerSeries {
  BesselPair i;
  Complex harmonic;  ///< The series of I0 with term n weighted by 1 + 1/2 + ... + 1/n.
};

PowerSeries power_series(Complex z) {
  const Complex quarter_square = 0.25 * z * z;
  PowerSeries sum{{1, 1}, 0};
  Complex term = 1;
  double harmonic_number = 0;
  for (int n = 1; std::norm(term) > negligible_squared * std::norm(sum.i.order0); ++n) {
    const double inverse = 1.0 / n;
    term *= quarter_square * (inverse * inverse);
    harmonic_number += inverse;
    sum = {{sum.i.order0 + term, sum.i.order1 + term / (n + 1.0)}, sum.harmonic + harmonic_number * term};
  }
  sum.i.order1 *= 0.5 * z;
  return sum;
}

}  // namespace

BesselPair scaled_bessel_i(Complex z) {
  const bool large = std::norm(z) > asymptotic_from * asymptotic_from;
  BesselPair series = large ? hankel_series(-z) : power_series(z).i;
  if (large && z.real() < 17) {  // DLMF 10.40.5: the wave exp(-z) is not yet lost in the rounding
    const Complex weight = Complex(0, z.imag() < 0 ? -1 : 1) * std::exp(-2.0 * z);
    const BesselPair other = hankel_series(z);
    series = {series.order0 + weight * other.order0, series.order1 - weight * other.order1};
  }
  const Complex scale = large ? 1.0 / std::sqrt(2 * pi * z) : std::exp(-z);
  return {scale * series.order0, scale * series.order1};
}

BesselPair scaled_bessel_k(Complex z) {
  if (std::norm(z) < 16) {
    // DLMF 10.31.2, and the Wronskian for order 1.
    const auto [i, harmonic] = power_series(z);
    const Complex k0 = harmonic - (std::log(0.5 * z) + std::numbers::egamma) * i.order0;
    const Complex scale = std::exp(z);
    return {scale * k0, scale * (1.0 / z - i.order1 * k0) / i.order0};
  }
  const Complex scale = std::sqrt(pi / (2.0 * z));
  if (std::norm(z) > asymptotic_from * asymptotic_from) {
    const BesselPair series = hankel_series(z);
    return {scale * series.order0, scale * series.order1};
  }
  // DLMF 10.32.8 with t = s²: a Gaussian times a smooth function, for which the trapezoid rule is exact to
  // rounding.
  constexpr double step = 0.36;
  static const auto gaussian = [] {
    std::array<double, 17> weights{};
    for (std::size_t n = 0; n < weights.size(); ++n)
      weights[n] = (n == 0 ? 1 : 2) * step * std::exp(-step * step * n * n) / std::sqrt(pi);
    return weights;
  }();
  const Complex half_inverse = 0.5 / z;
  BesselPair sum{0, 0};
  for (std::size_t n = 0; n < gaussian.size(); ++n) {
    const double t = step * step * n * n;
    const Complex root = std::sqrt(1.0 + t * half_inverse);
    sum = {sum.order0 + gaussian[n] / root, sum.order1 + 2 * t * gaussian[n] * root};
  }
  return {scale * sum.order0, scale * sum.order1};
}

}  // namespace foucault
