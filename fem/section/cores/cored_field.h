#pragma once

#include <memory>

#include "foucault/fem/section/cores/core_response.h"

namespace foucault::section {

/// How the cores take part in what bodies add to the readings.
enum class CoreCoupling {
  by_modes,  ///< Through a few sources, with no meshing at each position.
  by_mesh    ///< They are among the bodies, position by position.
};

/// By modes, unless those would be too many, or the bodies stand out of the layers towards a core.
CoreCoupling core_coupling_for(const Problem& problem);

/// The field of a probe with cores. Where they couple by mesh it is only that of the windings, but the
/// readings are still the whole probe's.
///
/// By modes, each port's field gains the cores' answer to it. Whatever else they send to the layers is their
/// answer to waves from there: a matrix, whose leading singular vectors are the modes.
class CoredField : public SoundSection {
 public:
  /// The set-up has one frequency.
  CoredField(const Setup& setup, CoreCoupling coupling, Accuracy accuracy, AirLinkages& in_air);
  /// For a set-up nearby, with the same mesh, waves and modes, so that the two differ smoothly.
  CoredField(const Setup& setup, const CoredField& centre, AirLinkages& in_air);

  void evaluate(std::size_t source, std::span<const SurfacePoint> points, std::span<const double> depths,
                Values values) override;
  [[nodiscard]] const ProbeNetwork& network() const override { return network_; }
  [[nodiscard]] Complex reading(std::size_t channel) const override { return readings_[channel]; }
  [[nodiscard]] double error() const override { return shared_->response.error(); }

 private:
  /// What nearby fields have in common.
  struct Shared {
    Accuracy accuracy;
    std::optional<CoreWaves> waves;
    CoreResponse response;
    /// For each family of waves, orthonormal columns over its scaled waves.
    std::vector<Eigen::MatrixXd> modes;

    Shared(const Setup& setup, CoreCoupling coupling, Accuracy wanted, WindingsField& windings);
    [[nodiscard]] const CoreWaves* any_waves() const { return waves ? &*waves : nullptr; }
  };

  void take(const Setup& setup, const ComplexRows& couplings);

  WindingsField windings_;
  std::shared_ptr<const Shared> shared_;
  ProbeNetwork network_;
  Eigen::VectorXcd readings_;
  std::optional<LayerWaves> layer_waves_;
  std::vector<std::vector<std::size_t>> emitters_;  // of each source
};

}  // namespace foucault::section
