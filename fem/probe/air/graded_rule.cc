#include "foucault/fem/probe/air/graded_rule.h"

#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault::probes {
namespace {

/// The Gauss-Lobatto nodes on [0, 1], and Legendre's polynomial at them.
struct LobattoNodes {
  LobattoPanels::PerNode places;
  LobattoPanels::PerNode legendre;
};

const LobattoNodes& lobatto_nodes() {
  static const LobattoNodes known = [] {
    constexpr int n = LobattoPanels::degree;
    LobattoNodes nodes;
    for (int i = 0; i <= n; ++i) {
      double x = -std::cos(pi * i / n);
      for (int step = 0; step < 20 && i > 0 && i < n; ++step)
        x -= (x - std::legendre(n - 1, x) / std::legendre(n, x)) / (n + 1);
      nodes.places[i] = (x + 1) / 2;
      nodes.legendre[i] = std::legendre(n, x);
    }
    return nodes;
  }();
  return known;
}

}  // namespace

std::vector<double> halved_panels(double from, double to, const std::function<double(double)>& allowed) {
  std::vector<double> breaks{from};
  for (std::vector<double> open{to}; !open.empty();) {
    const double middle = (breaks.back() + open.back()) / 2;
    // The margin keeps rounding from halving one of two mirrored panels.
    if (open.back() - breaks.back() > (1 + 1e-9) * allowed(middle)) {
      open.push_back(middle);
    } else {
      breaks.push_back(open.back());
      open.pop_back();
    }
  }
  return breaks;
}

std::vector<GaussPoint> rule_on(std::span<const double> breaks, int points) {
  std::vector<GaussPoint> rule;
  for (std::size_t i = 1; i < breaks.size(); ++i)
    for (const auto& [position, weight] : gauss_rule(points))
      rule.push_back({std::lerp(breaks[i - 1], breaks[i], position), weight * (breaks[i] - breaks[i - 1])});
  return rule;
}

LobattoPanels::LobattoPanels(std::vector<double> breaks)
    : breaks_(std::move(breaks)), nodes_(degree * panels() + 1) {
  for (Eigen::Index panel = 0; panel < panels(); ++panel)
    for (int i = 0; i <= degree; ++i)
      nodes_[degree * panel + i] = std::lerp(breaks_[panel], breaks_[panel + 1], lobatto_nodes().places[i]);
}

LobattoPanels::Stencil LobattoPanels::stencil(double place) const {
  const LobattoNodes& own = lobatto_nodes();
  const auto panel = std::upper_bound(breaks_.begin() + 1, breaks_.end() - 1, place) - breaks_.begin() - 1;
  const double within =
      std::clamp((place - breaks_[panel]) / (breaks_[panel + 1] - breaks_[panel]), 0.0, 1.0);
  const PerNode weights = (own.legendre.array() * ((within - own.places.array()) + 1e-100)).inverse();
  return {panel, weights * (1 / weights.sum())};
}

Eigen::MatrixXd LobattoPanels::interpolation(std::span<const GaussPoint> points, bool is_weighted) const {
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(std::ssize(points), nodes_.size());
  for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
    const auto [panel, weights] = stencil(points[i].position);
    matrix.row(i).segment<degree + 1>(degree * panel) = (is_weighted ? points[i].weight : 1) * weights;
  }
  return matrix;
}

Eigen::VectorXd LobattoPanels::panel_weights() const {
  Eigen::VectorXd weights((degree + 1) * panels());
  for (Eigen::Index panel = 0; panel < panels(); ++panel)
    weights.segment<degree + 1>((degree + 1) * panel) = (breaks_[panel + 1] - breaks_[panel]) /
                                                        (degree * (degree + 1)) /
                                                        lobatto_nodes().legendre.array().square();
  return weights;
}

Eigen::MatrixXd LobattoPanels::panel_values() const {
  Eigen::MatrixXd values = Eigen::MatrixXd::Zero((degree + 1) * panels(), nodes_.size());
  for (Eigen::Index row = 0; row < values.rows(); ++row) values(row, row - row / (degree + 1)) = 1;
  return values;
}

Eigen::MatrixXd LobattoPanels::panel_slopes() const {
  const auto& [places, legendre] = lobatto_nodes();
  Eigen::MatrixXd slopes = Eigen::MatrixXd::Zero((degree + 1) * panels(), nodes_.size());
  for (Eigen::Index panel = 0; panel < panels(); ++panel)
    for (int i = 0; i <= degree; ++i)
      for (int j = 0; j <= degree; ++j) {
        if (i == j) continue;
        const double slope =
            legendre[i] / legendre[j] / (places[i] - places[j]) / (breaks_[panel + 1] - breaks_[panel]);
        slopes((degree + 1) * panel + i, degree * panel + j) = slope;
        slopes((degree + 1) * panel + i, degree * panel + i) -= slope;
      }
  return slopes;
}

}  // namespace foucault::probes
