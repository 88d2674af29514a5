#pragma once

#include "foucault/fem/section/incident/bars.h"
#include "foucault/fem/section/incident/layer_waves.h"
#include "foucault/fem/section/incident/sound_section.h"

namespace foucault::section {

/// Keeps the linkages in air of the latest pairs of ports, as they depend neither on the frequency nor on
/// where the pair lies.
class AirLinkages {
 public:
  double between(const Specimen& specimen, std::vector<Bar> source, std::vector<Bar> receiver);

 private:
  std::map<std::vector<double>, double> known_;
};

/// The field of any coils and sensors, on either side of the layers and at any tilt, as if the probe had no
/// cores. It is accurate everywhere, even within the windings.
class WindingsField : public SoundSection {
 public:
  /// The set-up has one frequency.
  WindingsField(const Setup& setup, bool is_fine, AirLinkages& in_air);

  void evaluate(std::size_t port, std::span<const SurfacePoint> points, std::span<const double> depths,
                Values values) override;
  [[nodiscard]] const ProbeNetwork& network() const override { return network_; }
  [[nodiscard]] Complex reading(std::size_t channel) const override { return readings_[channel]; }
  /// With a row for each port and a column for each drive.
  [[nodiscard]] const Eigen::MatrixXcd& linkages() const { return linkages_; }

 private:
  void add_emitters(const Setup& setup);
  Complex linkage(std::size_t source, std::size_t receiver, AirLinkages& in_air);

  Specimen specimen_;
  std::vector<BarGroup> ports_;
  LayerWaves waves_;
  std::vector<std::vector<std::size_t>> emitters_;  // of each port
  ProbeNetwork network_;
  Eigen::MatrixXcd linkages_;
  Eigen::VectorXcd readings_;
};

}  // namespace foucault::section
