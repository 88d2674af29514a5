#pragma once

#include "foucault/fem/section/incident/bars.h"
#include "foucault/fem/section/incident/layer_waves.h"
#include "foucault/fem/section/system/illumination.h"

namespace foucault::section {

/// The cores' half length over their least gap. The number of waves that they feel grows with it.
double core_slenderness(std::span<const CoreBars> cores);

/// The waves that can leave the layers for the cores, and the few that span them all there.
///
/// Each is 1 at its face and varies as cos kx or sin kx from the cores' middle. Times its `scale`, their
/// products sum to the Green function of air, so that no passive body sends back more than it receives.
class CoreWaves {
 public:
  /// Those of one side and parity.
  struct Family {
    bool is_beyond = false;
    bool is_odd = false;
    double gap = 0;
    std::vector<double> chosen;  ///< Wavenumbers.
    Eigen::MatrixXd mixture;     ///< From those to all.
    Eigen::Index first = 0;      ///< Its place among the chosen waves of all families.
  };

  CoreWaves(const Setup& setup, std::span<const CoreBars> cores, double tolerance);

  [[nodiscard]] const FilonRule& rule() const { return rule_; }
  [[nodiscard]] const std::vector<Family>& families() const { return families_; }
  [[nodiscard]] Eigen::Index chosen() const { return chosen_; }

  // The set-up in these may be one nearby.

  [[nodiscard]] FieldColumns chosen_waves(const Setup& setup) const;
  /// Of each of a family's waves.
  [[nodiscard]] Eigen::VectorXd scales(const Setup& setup, const Family& family) const;
  /// The source that has these linkages with a family's scaled waves.
  [[nodiscard]] Emitter emitter(const Eigen::VectorXd& scales, const Family& family,
                                const Eigen::VectorXcd& linkages) const;

 private:
  Family choose(const Setup& setup, std::span<const CoreBars> cores, Family family) const;

  double tolerance_;
  double middle_;
  double half_length_;
  FilonRule rule_;
  std::vector<Family> families_;
  Eigen::Index chosen_ = 0;
};

}  // namespace foucault::section
