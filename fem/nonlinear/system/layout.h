#pragma once

#include "foucault/fem/nonlinear/laws/law.h"
#include "foucault/fem/section/mesh/mesh.h"

namespace foucault::nonlinear {

using section::Point;

/// The cross-section with the probe in it. Superposition does not hold, so windings and sensors are meshed
/// too, as voids in the air.
///
/// Its ports are the channels and then, for each planar coil, a little of what it would read if it were
/// turned. That is the scale of its signal where symmetry leaves it none.
struct Layout {
  /// A port's weights on the field within one body. A coil's weight on A is also its current density.
  struct Reader {
    int body;
    int port;
    double potential;  ///< On A, over the volume.
    Point flux;        ///< On Bx + j By, over the area.
  };
  struct Port {
    int part;  ///< The ports of one coil or sensor share their peak.
    double current = 0;
    double bias = 0;
  };

  /// With linear materials in place of the laws. The probe's bodies come first, and count as features.
  section::Problem problem;
  int probe_bodies = 0;
  std::vector<std::shared_ptr<const Law>> layer_laws;
  std::vector<std::shared_ptr<const Law>> body_laws;
  std::vector<Reader> readers;
  std::vector<Port> ports;

  /// With the probe at x = 0. At 0 Hz all of each current is steady.
  Layout(const Inspection& inspection, double drive_hz);

  [[nodiscard]] Layout with_probe_at(double x) const;
  /// Null where the material is linear.
  [[nodiscard]] const Law* law(const section::Region& region) const;
  [[nodiscard]] bool is_driven() const;
  [[nodiscard]] bool is_biased() const;
  [[nodiscard]] bool swings_round_bias() const { return is_driven() && is_biased(); }
  [[nodiscard]] bool has_hysteresis() const;
};

/// A first mesh, which knows the corners and the skins but not where the steel will saturate.
section::Mesh mesh_layout(const Layout& layout, double drive_hz, section::Accuracy accuracy);

}  // namespace foucault::nonlinear
