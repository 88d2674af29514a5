#pragma once

#include <optional>
#include <span>
#include <vector>

#include "foucault/fem/plate/grid/slot_layout.h"
#include "foucault/fem/plate/incident/probe_field.h"

namespace foucault::plate {

/// The incident field of each channel, driven as a source: by one ampere, or as dipoles of unit moment in
/// all.
class Receivers {
 public:
  Receivers(const Setup& setup, double frequency_hz, const SlotLayout& layout, WindingCache& cache);

  [[nodiscard]] std::size_t size() const { return receivers_.size(); }
  /// What truly flows in a channel's coil.
  [[nodiscard]] double current(std::size_t channel) const { return receivers_[channel].current; }

  /// A channel's A along and across, over (depth, point), with the probe at `place` in the layout's frame.
  std::array<Eigen::MatrixXcd, 2> field(std::size_t channel, SurfacePoint place,
                                        std::span<const double> depths, std::span<const SurfacePoint> points);

 private:
  struct Receiver {
    std::size_t field;
    double current;
    SurfacePoint offset;
    double width = 0;                       ///< Of a sensor, whose dipoles lie in a row along x.
    double clearance = 0;                   ///< Of that row above the slots.
    std::optional<SurfacePoint> direction;  ///< Of dipoles that lie flat.
  };

  SurfacePoint x_direction_;
  std::vector<ProbeField> fields_;
  std::vector<Receiver> receivers_;
};

}  // namespace foucault::plate
