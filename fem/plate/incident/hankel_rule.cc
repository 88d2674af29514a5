#include "foucault/fem/plate/incident/hankel_rule.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/core/gauss.h"
#include "foucault/support/numbers.h"

namespace foucault::plate {
namespace {

// The layers' answer is analytic within π/4 of the real axis of log k, so 16 nodes a panel give 3e-9.
constexpr int panel_nodes = 16;
constexpr int piece_points = 24;
constexpr double piece_radians = 36;

double node_angle(int node) { return pi * (panel_nodes - node - 0.5) / panel_nodes; }

/// Turns a panel's Chebyshev moments into the weights of its nodes.
const Eigen::Matrix<double, panel_nodes, panel_nodes>& moments_to_weights() {
  static const Eigen::Matrix<double, panel_nodes, panel_nodes> matrix =
      Eigen::Matrix<double, panel_nodes, panel_nodes>::NullaryExpr([](Eigen::Index node, Eigen::Index order) {
        return (order == 0 ? 1.0 : 2.0) / panel_nodes * std::cos(order * node_angle(node));
      });
  return matrix;
}

}  // namespace

HankelRule::HankelRule(double lowest, double highest) : first_panel_(std::floor(std::log(lowest))) {
  const int panels = std::max(1, static_cast<int>(std::ceil(std::log(highest))) - first_panel_);
  nodes_.resize(panels * panel_nodes);
  for (int panel = 0; panel < panels; ++panel)
    for (int node = 0; node < panel_nodes; ++node)
      nodes_[panel * panel_nodes + node] =
          std::exp(first_panel_ + panel + 0.5 * (1 + std::cos(node_angle(node))));
}

Bandwidth Bandwidth::seen_from(double vertical, double lateral, double limit) {
  const double roll_off = std::min(90 / std::hypot(vertical, lateral), limit);
  return {roll_off, std::min(1.5 * roll_off, 24 / vertical)};
}

OscillatingRule::OscillatingRule(const HankelRule& rule, double extent, Bandwidth bandwidth)
    : node_count_(rule.nodes_.size()), panel_starts_{0} {
  std::vector<GaussPoint> points;
  for (int panel = 0; panel < node_count_ / panel_nodes; ++panel) {
    const double from = std::exp(rule.first_panel_ + panel);
    const double length = std::min(std::numbers::e * from, bandwidth.end) - from;
    if (length <= 0) break;
    const int pieces = 1 + static_cast<int>(length * extent / piece_radians);
    for (int piece = 0; piece < pieces; ++piece)
      for (const auto& [position, weight] : gauss_rule(piece_points))
        points.push_back({from + length * (piece + position) / pieces, length * weight / pieces});
    panel_starts_.push_back(points.size());
  }
  points_ = Eigen::ArrayXd::NullaryExpr(points.size(), [&](Eigen::Index i) { return points[i].position; });
  point_weights_ = (-(points_ / bandwidth.roll_off).square().square().square()).exp();
  for (Eigen::Index i = 0; i < points_.size(); ++i) point_weights_[i] *= points[i].weight;
  places_ = points_.log();
  places_ = 2 * (places_ - places_.floor()) - 1;
}

Eigen::ArrayXd OscillatingRule::weights(const Eigen::ArrayXd& values) const {
  using Piece = Eigen::Array<double, piece_points, 1>;
  Eigen::ArrayXd weights = Eigen::ArrayXd::Zero(node_count_);
  for (std::size_t panel = 0; panel + 1 < panel_starts_.size(); ++panel) {
    Eigen::Matrix<double, panel_nodes, 1> moments = Eigen::Matrix<double, panel_nodes, 1>::Zero();
    for (Eigen::Index i = panel_starts_[panel]; i < panel_starts_[panel + 1]; i += piece_points) {
      const Piece place = places_.segment<piece_points>(i);
      Piece term = values.segment<piece_points>(i) * point_weights_.segment<piece_points>(i);
      Piece next = term * place;
      for (double& moment : moments) {
        moment += term.sum();
        term = 2 * place * next - term;
        term.swap(next);
      }
    }
    weights.segment<panel_nodes>(panel * panel_nodes) = moments_to_weights() * moments;
  }
  return weights;
}

}  // namespace foucault::plate
