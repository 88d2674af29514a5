#include "foucault/fem/section/incident/filon_rule.h"

#include <array>
#include <cmath>

#include "foucault/fem/core/gauss.h"

namespace foucault::section {
namespace {

constexpr int panel_nodes = 10;
using PerDegree = std::array<double, panel_nodes>;

/// The spherical Bessel functions j0 to j9, each by the recurrence that is stable at x. GSL's take over
/// thirty times as long.
PerDegree spherical_bessels(double x) {
  PerDegree j{};
  if (std::abs(x) > 7) {
    const double inverse = 1 / x;
    j[0] = std::sin(x) * inverse;
    j[1] = (j[0] - std::cos(x)) * inverse;
    for (int l = 1; l + 1 < panel_nodes; ++l) j[l + 1] = (2 * l + 1) * inverse * j[l] - j[l - 1];
    return j;
  }
  // In terms of s = j (2l+1)!! / x^l, which is 1 at x = 0.
  const auto series = [&](int l) {
    double sum = 1;
    double term = 1;
    for (int n = 1; std::abs(term) > 1e-16; ++n) sum += term *= -x * x / (2 * n * (2 * l + 2 * n + 1));
    return sum;
  };
  j[panel_nodes - 1] = series(panel_nodes - 1);
  j[panel_nodes - 2] = series(panel_nodes - 2);
  for (int l = panel_nodes - 2; l > 0; --l) j[l - 1] = j[l] - x * x / ((2 * l + 1) * (2 * l + 3)) * j[l + 1];
  double scale = 1;
  for (int l = 1; l < panel_nodes; ++l) j[l] *= scale *= x / (2 * l + 1);
  return j;
}

/// Row n: the Legendre coefficients of the Lagrange polynomial of node n.
const std::array<PerDegree, panel_nodes>& lagrange_in_legendre() {
  static const auto table = [] {
    std::array<PerDegree, panel_nodes> rows{};
    for (int n = 0; n < panel_nodes; ++n) {
      const GaussPoint node = gauss_rule(panel_nodes)[n];
      for (int l = 0; l < panel_nodes; ++l)
        rows[n][l] = (2 * l + 1) * node.weight * std::legendre(l, 2 * node.position - 1);
    }
    return rows;
  }();
  return table;
}

struct Exponential {
  Complex amplitude;
  double x;
};

/// The mean over a panel of each Legendre polynomial times a sum of exponentials.
std::array<Complex, panel_nodes> legendre_moments(const std::vector<Exponential>& terms, double centre,
                                                  double half_width) {
  std::array<Complex, panel_nodes> moments{};
  for (const Exponential& term : terms) {
    Complex phase = term.amplitude * std::polar(1.0, centre * term.x);
    const PerDegree j = spherical_bessels(half_width * term.x);
    for (int l = 0; l < panel_nodes; ++l) {
      moments[l] += phase * j[l];
      phase = {-phase.imag(), phase.real()};
    }
  }
  return moments;
}

}  // namespace

Pattern Pattern::read_by(const Pattern& receiver) const {
  Pattern product{factor * std::conj(receiver.factor), power + receiver.power, lengths};
  product.lengths.insert(product.lengths.end(), receiver.lengths.begin(), receiver.lengths.end());
  return product;
}

FilonRule::FilonRule(double size, double highest, double growth, const std::function<double(double)>& widest)
    : breaks_{0, 1e-7 / size} {
  // The longest waves hold little of the field, and get by with wider panels.
  while (breaks_.back() < highest) {
    const double start = breaks_.back();
    const double end = start * (start * size < 1e-3 ? growth * growth : growth);
    breaks_.push_back(widest ? std::min(end, start + widest(start)) : end);
  }
  for (std::size_t panel = 0; panel + 1 < breaks_.size(); ++panel)
    for (const GaussPoint& node : gauss_rule(panel_nodes))
      nodes_.push_back(std::lerp(breaks_[panel], breaks_[panel + 1], node.position));
}

std::vector<double> FilonRule::weights(const Pattern& pattern, double x) const {
  std::vector<double> weights(nodes_.size());
  std::vector<Exponential> terms{{pattern.factor, x}};
  std::vector<double> slow_lengths = pattern.lengths;
  for (std::size_t panel = 0; panel + 1 < breaks_.size(); ++panel) {
    const double half_width = (breaks_[panel + 1] - breaks_[panel]) / 2;
    // A sine that turns too fast for the nodes joins the exponentials.
    std::erase_if(slow_lengths, [&](double length) {
      if (half_width * length < 0.4) return false;
      for (std::size_t i = terms.size(); i-- > 0;) {
        const Exponential term{terms[i].amplitude * Complex(0, -0.5), terms[i].x};
        terms[i] = {term.amplitude, term.x + length};
        terms.push_back({-term.amplitude, term.x - length});
      }
      return true;
    });
    const auto moments = legendre_moments(terms, breaks_[panel] + half_width, half_width);
    for (int n = 0; n < panel_nodes; ++n) {
      const double k = nodes_[panel * panel_nodes + n];
      double weight = 0;
      for (int l = 0; l < panel_nodes; ++l) weight += lagrange_in_legendre()[n][l] * moments[l].real();
      for (const double length : slow_lengths) weight *= std::sin(k * length);
      for (int i = pattern.power; i < 0; ++i) weight /= k;
      weights[panel * panel_nodes + n] = weight * 2 * half_width / pi;
    }
  }
  return weights;
}

}  // namespace foucault::section
