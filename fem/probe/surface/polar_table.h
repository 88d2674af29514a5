#pragma once

#include "foucault/fem/probe/surface/wave_table.h"

namespace foucault::probes {

/// As WaveTable, for polar waves of one order, which need only a table along the radius.
class PolarTable {
 public:
  /// The waves must outlive it.
  PolarTable(const SurfaceWaves& waves, const Wall::Potentials& potentials, const Spectrum& spectrum);

  void add(Complex weight, SurfacePoint origin, std::span<const SurfacePoint> points,
           IncidentField::Values values) const;

 private:
  const LobattoPanels& panels_;
  int order_;
  bool is_sine_;
  /// The radial factor's slope at each depth, then that factor times the order over the radius; by node.
  Eigen::MatrixXcd table_;
};

}  // namespace foucault::probes
