#pragma once

#include "foucault/fem/section/cores/core_waves.h"
#include "foucault/fem/section/incident/windings_field.h"
#include "foucault/fem/section/system/assembly.h"

namespace foucault::section {

/// The cores over the bare layers, by finite elements. They move with the probe, so one solve serves every
/// position.
class CoreResponse {
 public:
  /// Refines until the readings, and what the cores send to the layers, meet the accuracy. The set-up has one
  /// frequency. There may be no waves.
  CoreResponse(const Setup& setup, WindingsField& windings, const CoreWaves* waves, Accuracy accuracy);

  /// What the cores add to the linkages between the ports and, after them, the chosen waves.
  [[nodiscard]] const ComplexRows& couplings() const { return couplings_; }
  [[nodiscard]] double error() const { return error_; }
  /// The couplings of a set-up nearby, on this mesh morphed.
  [[nodiscard]] ComplexRows nearby(const Setup& setup, WindingsField& windings, const CoreWaves* waves) const;

 private:
  Problem problem_;
  MeshPlan plan_;
  Mesh mesh_;
  int order_ = 0;
  ComplexRows couplings_;
  double error_ = 0;
};

/// A row for each row of the couplings, and a column for each drive.
Eigen::MatrixXcd under_drives(const ProbeNetwork& network, const ComplexRows& couplings);

}  // namespace foucault::section
