#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

namespace foucault::plate {

/// Integrates over the wavenumber k the product of two factors: Bessel functions, which oscillate but know
/// nothing of the specimen, and the layers' answer, which is smooth in log k.
///
/// The smooth factor is interpolated between a few hundred nodes. The oscillating one is integrated against
/// the interpolants once, which gives weights that serve every frequency, depth and lift-off.
class HankelRule {
 public:
  HankelRule(double lowest, double highest);

  /// Where the smooth factor is needed.
  [[nodiscard]] const Eigen::ArrayXd& nodes() const { return nodes_; }

 private:
  friend class OscillatingRule;

  int first_panel_;  ///< Panel n runs from exp(n) to exp(n + 1).
  Eigen::ArrayXd nodes_;
};

/// How far an integral must go.
struct Bandwidth {
  double roll_off = 0;  ///< A smooth cut here blurs the source, too finely to be seen from where we look.
  double end = 0;       ///< Beyond this nothing is left.

  /// For a source whose edges are `vertical` and `lateral` away, but with no roll-off above `limit`.
  static Bandwidth seen_from(double vertical, double lateral, double limit);
};

/// The many points at which the oscillating factor is needed.
class OscillatingRule {
 public:
  /// The factor oscillates no faster than cos(k extent).
  OscillatingRule(const HankelRule& rule, double extent, Bandwidth bandwidth);

  [[nodiscard]] const Eigen::ArrayXd& points() const { return points_; }
  /// The weights of the rule's nodes, given the oscillating factor at the points.
  [[nodiscard]] Eigen::ArrayXd weights(const Eigen::ArrayXd& values) const;

 private:
  Eigen::Index node_count_;
  std::vector<Eigen::Index> panel_starts_;
  Eigen::ArrayXd points_;
  Eigen::ArrayXd point_weights_;
  Eigen::ArrayXd places_;  ///< Within their panels, from -1 to 1.
};

}  // namespace foucault::plate
