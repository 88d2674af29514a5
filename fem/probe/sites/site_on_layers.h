#pragma once

#include <list>
#include <map>

#include "foucault/fem/probe/sites/cluster_spectra.h"
#include "foucault/fem/probe/surface/polar_table.h"

namespace foucault::probes {

/// One site over the bare layers, without its neighbours. Its terminals are its ports, each with all echoes
/// between the site's cores and the layers, and then its modes.
class SiteOnLayers {
 public:
  /// Without spectra it is in free space. Sources and spectra must outlive it.
  SiteOnLayers(const ClusterSources& sources, const ClusterSpectra* spectra, std::shared_ptr<const Wall> wall,
               double lift);

  [[nodiscard]] Eigen::Index ports() const { return terminals.cols() - echo.cols(); }
  /// The flux between the terminals of the two, through the layers. See FreeProbe::Pairing.
  [[nodiscard]] Eigen::MatrixXcd flux_from(const SiteOnLayers& other,
                                           const std::array<Eigen::MatrixXd, 2>& transfers,
                                           bool is_on_one_side) const;
  /// What would come back of each terminal, if the layers reflected each wave with this strength.
  [[nodiscard]] double visibility(Eigen::Index terminal, const Eigen::ArrayXd& strengths) const;
  [[nodiscard]] const Wall& wall() const { return *wall_; }

  void add_field(Eigen::Index terminal, Complex weight, SurfacePoint origin,
                 std::span<const SurfacePoint> points, std::span<const double> depths,
                 IncidentField::Values values);

  Eigen::MatrixXcd terminals;  ///< Over (source, terminal).
  Eigen::MatrixXcd flux;       ///< What cores and layers add to that between the ports.
  Eigen::MatrixXcd echo;       ///< The modes' amplitudes, for the flux that each receives from elsewhere.

 private:
  [[nodiscard]] Eigen::MatrixXcd reflections() const;
  [[nodiscard]] Spectrum spectrum_of(Eigen::Index terminal) const;

  struct AtDepths {
    std::vector<double> depths;
    Wall::Potentials potentials;
    std::map<Eigen::Index, WaveTable> tables;
    std::map<Eigen::Index, PolarTable> polar_tables;
  };

  const ClusterSources& sources_;
  const ClusterSpectra* spectra_;
  std::shared_ptr<const Wall> wall_;
  Eigen::ArrayXd fading_;  ///< Of each wave, over the lift.
  std::map<Eigen::Index, Spectrum> known_spectra_;
  std::list<AtDepths> at_depths_;  ///< The latest first.
};

}  // namespace foucault::probes
