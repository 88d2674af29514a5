#pragma once

#include <optional>

#include "foucault/fem/probe/air/graded_rule.h"

namespace foucault::probes {

/// One direction of the surface: graded nodes, and orthonormal waves that the layers answer one by one.
///
/// Along a line the waves are the eigenfunctions of the second derivative on those very nodes. A hundred of
/// them span six decades of wavenumber, and no oscillating integral is needed. Round a tube they are 1, cos
/// θ, sin θ...
class WaveAxis {
 public:
  /// Fields are 0 at the ends.
  explicit WaveAxis(std::vector<double> breaks);
  /// The breaks run once round a circle.
  WaveAxis(std::vector<double> breaks, int highest_order);
  /// Along the radius of a disc, for fields of an order round it. They are 0 on its rim.
  static WaveAxis radial(std::vector<double> breaks, int order);

  [[nodiscard]] Eigen::Index waves() const { return wavenumbers.size(); }
  /// 0 on a line.
  [[nodiscard]] double period() const { return period_; }
  /// From the waves of another axis to these, whose origin lies at `offset` on that: over (own, other's).
  [[nodiscard]] Eigen::MatrixXd from_other(const WaveAxis& other, double offset) const;

  LobattoPanels panels;
  Eigen::VectorXd wavenumbers;
  Eigen::MatrixXd analysis;  ///< Over (wave, node).
  Eigen::MatrixXd values;    ///< Over (node, wave).
  Eigen::MatrixXd slopes;

 private:
  explicit WaveAxis(LobattoPanels own) : panels(std::move(own)) {}

  double period_ = 0;
};

/// Breaks from -reach to reach, with one at 0, about `length` apart. They move smoothly as that changes.
std::vector<double> spread_breaks(double reach, const std::function<double(double)>& length);

}  // namespace foucault::probes
