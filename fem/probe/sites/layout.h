#pragma once

#include <optional>
#include <vector>

#include "foucault/fem/probe/air/emitter.h"
#include "foucault/fem/probe/cores/core_grid.h"
#include "foucault/fem/probe/surface/surface.h"
#include "foucault/inspection/problem/setup.h"

namespace foucault::probes {

/// Parts that are solved together: cores on one axis with the coils and sensors at them, or a coil or a
/// sensor by itself. They lie over x = z = 0 of their surface.
struct Cluster {
  std::vector<Emitter> emitters;
  std::optional<CoreStack> cores;
  std::optional<Surface> surface;  ///< None in free space.
  bool is_coaxial = false;         ///< With a tube.
  /// A core is seen from no nearer than this.
  double least_core_gap = 0;

  /// From the nearest part, and on to where its field is singular.
  [[nodiscard]] double clearance(const Vector& point) const;
  [[nodiscard]] double size() const;
  [[nodiscard]] bool is_like(const Cluster& other) const;
};

/// Where a cluster lies in the probe.
struct Site {
  std::size_t cluster = 0;
  Frame frame{Vector::Zero(),
              Eigen::Matrix3d::Identity()};  ///< From the cluster's coordinates to the probe's.
  SurfacePoint place;
  /// How much further a plate lies than the cluster's surface. Similar lift-offs thus share their clusters.
  double lift = 0;
  std::vector<std::size_t> ports;  ///< For each emitter, its place in ports_of().
  std::vector<bool> are_driven;    ///< Likewise, in any time slot.
};

/// The probe as sites. The elements of an array share one cluster.
struct Layout {
  std::vector<Cluster> clusters;
  std::vector<Site> sites;

  explicit Layout(const Setup& setup);
  [[nodiscard]] bool face_one_side(const Site& one, const Site& other) const;
  /// Up to a common lift.
  [[nodiscard]] bool is_like(const Layout& other) const;
};

}  // namespace foucault::probes
