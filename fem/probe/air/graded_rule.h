#pragma once

#include <Eigen/Core>
#include <functional>
#include <span>
#include <vector>

#include "foucault/fem/core/gauss.h"

namespace foucault::probes {

/// Halves the stretch until no panel is longer than `allowed` is at its middle.
std::vector<double> halved_panels(double from, double to, const std::function<double(double)>& allowed);

/// Gauss's rule on each panel between the breaks.
std::vector<GaussPoint> rule_on(std::span<const double> breaks, int points);

/// Polynomials of one degree on a row of panels, given by their values at each panel's Gauss-Lobatto nodes.
class LobattoPanels {
 public:
  static constexpr int degree = 8;
  using PerNode = Eigen::Matrix<double, degree + 1, 1>;

  /// Where a place lies, and the weights there of the nodes from `degree * panel` on.
  struct Stencil {
    Eigen::Index panel;
    PerNode weights;
  };

  explicit LobattoPanels(std::vector<double> breaks);

  [[nodiscard]] const std::vector<double>& breaks() const { return breaks_; }
  [[nodiscard]] Eigen::Index panels() const { return std::ssize(breaks_) - 1; }
  [[nodiscard]] const Eigen::VectorXd& nodes() const { return nodes_; }
  /// Beyond the ends, that of the nearer end.
  [[nodiscard]] Stencil stencil(double place) const;
  /// Over (point, node), times the points' weights if `is_weighted`.
  [[nodiscard]] Eigen::MatrixXd interpolation(std::span<const GaussPoint> points, bool is_weighted) const;

  /// Lobatto's quadrature weights, for each panel's nodes in turn.
  [[nodiscard]] Eigen::VectorXd panel_weights() const;
  /// From the nodes to the values, or the slopes, at each panel's nodes in turn.
  [[nodiscard]] Eigen::MatrixXd panel_values() const;
  [[nodiscard]] Eigen::MatrixXd panel_slopes() const;

 private:
  std::vector<double> breaks_;
  Eigen::VectorXd nodes_;
};

}  // namespace foucault::probes
