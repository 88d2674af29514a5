#pragma once

#include <Eigen/Core>
#include <map>
#include <vector>

#include "foucault/fem/plate/incident/hankel_rule.h"
#include "foucault/fem/plate/incident/winding.h"

namespace foucault::plate {

/// The functions of radius that a winding's field is made of. With r the lateral vector from its axis and y
/// the upward unit vector, A = y × r · round and By = upward for a coil or an upright dipole, and
/// A = y × e · level + y × r · (e · r) · bend for a dipole along e.
enum class Radial { round, level, bend, upward };

/// The weight of each wavenumber at any radius, for one turn of a winding. Frequency, specimen and heights
/// do not enter.
class RadialWeights {
 public:
  /// `size` bounds the probe. The field is seen from `clearance` below the winding or, if `blurred`, from
  /// nearer but no more sharply.
  RadialWeights(const Winding& winding, double size, double clearance, bool blurred);

  [[nodiscard]] const Eigen::ArrayXd& wavenumbers() const { return rule_.nodes(); }
  const std::vector<double>& at(Radial part, double radius);

 private:
  struct Band {
    OscillatingRule fine;
    Eigen::ArrayXd spectrum;
  };

  [[nodiscard]] Bandwidth bandwidth(double lateral) const;
  const Band& band_for(double radius);

  Winding winding_;
  double clearance_;
  bool blurred_;
  HankelRule rule_;
  std::map<std::pair<double, double>, Band> bands_;
  std::map<std::pair<Radial, double>, std::vector<double>> weights_;
};

}  // namespace foucault::plate
