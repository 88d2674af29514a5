#include "foucault/fem/plate/incident/winding.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "foucault/fem/core/gauss.h"
#include "foucault/support/numbers.h"

namespace foucault::plate {
namespace {

/// The mean of exp(-t) from 0 to x.
double mean_decay(double x) { return x > 0 ? -std::expm1(-x) / x : 1; }

/// The mean of exp(-|t - t'|) with both from 0 to x.
double mean_self_decay(double x) { return x > 1e-4 ? 2 * (1 - mean_decay(x)) / x : 1 - x / 3 + x * x / 12; }

/// The integral of t J1(t) from 0 to x.
double ring_integral(double x) {
  const double bessel0 = j0(x);
  if (x > 32) {
    // The Struve functions' expansions (DLMF 10.22.2, 11.6.1), down to their smallest term.
    double even = 0;
    double odd = 0;
    double term = 1;
    for (int n = 1; n < 32 && std::abs(term) > 1e-16; n += 2) {
      even += term;
      odd += term * n / x;
      term *= -n * n / (x * x);
    }
    return 1 + j1(x) * even - bessel0 * (odd + x);
  }
  // Bessel's integral for J0, integrated: periodic and smooth, so the midpoint rule is exact to rounding.
  static const Eigen::Array<double, 16, 1> sines =
      (Eigen::Array<double, 16, 1>::LinSpaced(0.5, 15.5) * (pi / 32)).sin();
  return ((x * sines).sin() / sines).mean() - x * bessel0;
}

}  // namespace

Eigen::ArrayXd HeightRange::fade(const Eigen::ArrayXd& k) const {
  return (-k * low).exp() * (k * (high - low)).unaryExpr(&mean_decay);
}

double HeightRange::gap_to(const HeightRange& other) const {
  return std::max({0.0, low - other.high, other.low - high});
}

MutualFade mutual_fade(const Eigen::ArrayXd& k, HeightRange observer, HeightRange source) {
  constexpr double thinnest = 1e-13;
  observer.high = std::max(observer.high, observer.low + thinnest);
  source.high = std::max(source.high, source.low + thinnest);
  // Cut both into pieces that are either the same or apart.
  std::array cuts{observer.low, observer.high, source.low, source.high};
  std::sort(cuts.begin(), cuts.end());
  const auto share = [&](const HeightRange& range, int piece) {
    const bool inside = cuts[piece] >= range.low && cuts[piece + 1] <= range.high;
    return inside ? (cuts[piece + 1] - cuts[piece]) / (range.high - range.low) : 0;
  };
  MutualFade sum{0 * k, 0 * k};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const double weight = share(observer, i) * share(source, j);
      if (weight == 0) continue;
      if (i == j) {
        sum.even += weight * (k * (cuts[i + 1] - cuts[i])).unaryExpr(&mean_self_decay);
        continue;
      }
      const int upper = std::max(i, j);
      const int lower = std::min(i, j);
      const double between = cuts[lower + 1];
      const Eigen::ArrayXd term = weight * HeightRange{0, between - cuts[lower]}.fade(k) *
                                  HeightRange{cuts[upper] - between, cuts[upper + 1] - between}.fade(k);
      sum.even += term;
      sum.odd += (i > j ? 1 : -1) * term;
    }
  }
  return sum;
}

Eigen::ArrayXd Winding::spectrum(const Eigen::ArrayXd& k) const {
  if (outer_radius == 0) return k / (2 * pi);
  const double width = outer_radius - inner_radius;
  const std::vector<GaussPoint>& rule = gauss_rule(5);
  return k.unaryExpr([&](double wavenumber) {
    if (wavenumber * width > 1)
      return turns * (ring_integral(wavenumber * outer_radius) - ring_integral(wavenumber * inner_radius)) /
             (wavenumber * wavenumber * width);
    double mean = 0;  // The difference above would cancel.
    for (const auto& [position, weight] : rule) {
      const double radius = inner_radius + position * width;
      mean += weight * radius * j1(wavenumber * radius);
    }
    return turns * mean;
  });
}

double Winding::rim_distance(double offset, double radius) const {
  const auto from = [&](double rim) {
    return std::max({0.0, offset - rim - radius, std::abs(rim - radius) - offset});
  };
  return std::min(from(inner_radius), from(outer_radius));
}

double Winding::section_size() const {
  return std::min(outer_radius, std::max(outer_radius - inner_radius, heights.high - heights.low));
}

double Winding::sharpness() const {
  // The integrand's tail is 1/k³ for a flat winding, 1/k² for a thin one, and 1/k⁴ once both are resolved.
  const double width = outer_radius - inner_radius;
  const double height = std::min(heights.high - heights.low, outer_radius);
  return std::min({600 / width, 100 / std::cbrt(width * width * height), 3e5 / height});
}

Winding winding_of(const Probe& probe, const Coil& coil) {
  const double low = probe.lift_off + coil.place.y;
  return {coil.inner_radius, coil.outer_radius, coil.turns, {low, low + coil.height}};
}

Winding winding_of(const Probe& probe, const Sensor& sensor) {
  const double low = probe.lift_off + sensor.place.y;
  return {.heights = {low, low + sensor.height}};
}

Winding winding_of(const Probe& probe, const Channel& channel) {
  return channel.is_coil() ? winding_of(probe, probe.coils[channel.part])
                           : winding_of(probe, probe.sensors[channel.part]);
}

double finest_detail(const Winding& winding) {
  return std::max(winding.section_size(), winding.outer_radius / 10) / 100;
}

double finest_detail(const Probe& probe, const Sensor& sensor) {
  return std::max(sensor.height / 50, probe.coils.front().outer_radius / 1000);
}

Eigen::ArrayXd bessel_j(int order, const Eigen::ArrayXd& x) {
  return x.unaryExpr([order](double value) { return jn(order, value); });
}

}  // namespace foucault::plate
