#pragma once

#include "foucault/fem/core/incident_field.h"
#include "foucault/fem/probe/surface/wall.h"

namespace foucault::probes {

struct Spectrum {
  WaveSupport support;
  std::vector<Eigen::Index> waves;  ///< Those of the support.
  Eigen::VectorXcd amplitudes;      ///< For each of those.
};

/// sum = Σ weightᵢ times the run of `count` numbers that starts at first + i stride, over a panel's nodes.
void weigh_runs(const double* first, Eigen::Index stride, Eigen::Index count, const double* weights,
                double* sum);

/// One source's A in the layers at some depths, tabulated on the nodes of its waves. Each strip along x is
/// computed when it is first used.
class WaveTable {
 public:
  /// All three must outlive it.
  WaveTable(const SurfaceWaves& waves, const Wall::Potentials& potentials, const Spectrum& spectrum);

  /// Adds the field times a weight, for a source at `origin`.
  void add(Complex weight, SurfacePoint origin, std::span<const SurfacePoint> points,
           IncidentField::Values values);

 private:
  /// Over (component, depth) and (node along x, node of the panel along z).
  const Eigen::MatrixXcd& strip(Eigen::Index panel);

  const SurfaceWaves& waves_;
  const Wall::Potentials& potentials_;
  const Spectrum& spectrum_;
  Eigen::Index depths_;
  int components_;
  std::vector<Eigen::MatrixXcd> strips_;
};

}  // namespace foucault::probes
