#include "foucault/fem/section/mesh/singularity.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault::section {
namespace {

/// A = r^λ g(θ) needs a periodic g with (g'/μ)' + λ²g/μ = 0. By Floquet theory λ has reached the first such
/// value once the transfer matrix of a turn has a trace of 2, or a solution has gained two zeros in it.
bool is_past_first_exponent(const std::vector<Wedge>& wedges, double exponent) {
  // Two solutions, each as g'/λ + jg in the present wedge.
  Complex starts_at_zero = 1;
  Complex starts_flat(0, 1);
  double phase = 0;
  for (std::size_t i = 0; i < wedges.size(); ++i) {
    const Complex turn = std::polar(1.0, exponent * wedges[i].angle);
    const double contrast = wedges[(i + 1) % wedges.size()].permeability / wedges[i].permeability;
    const Complex before = starts_at_zero * turn;
    starts_at_zero = {before.real() * contrast, before.imag()};
    starts_flat *= turn;
    starts_flat.real(starts_flat.real() * contrast);
    phase += exponent * wedges[i].angle + std::arg(starts_at_zero * std::conj(before));
  }
  return starts_at_zero.real() + starts_flat.imag() >= 2 || phase >= 2 * pi;
}

}  // namespace

double singular_exponent(const std::vector<Wedge>& wedges) {
  std::vector<Wedge> merged;
  for (const Wedge& wedge : wedges) {
    if (merged.empty() || merged.back().permeability != wedge.permeability)
      merged.push_back({0, wedge.permeability});
    merged.back().angle += wedge.angle;
  }
  if (merged.size() < 2) return 1;
  double low = 1e-3;
  double high = 1;
  while (high > 1.005 * low) {
    const double middle = std::sqrt(low * high);
    (is_past_first_exponent(merged, middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace foucault::section
