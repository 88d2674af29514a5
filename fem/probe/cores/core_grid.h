#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "foucault/fem/probe/air/frame.h"
#include "foucault/fem/probe/cores/core_axis.h"
#include "foucault/inspection/problem/frequency.h"
#include "foucault/inspection/problem/material.h"

namespace foucault::probes {

struct CoreRing {
  RingSection section;
  Material material;
  bool operator==(const CoreRing&) const = default;
};

/// Cores that share an axis: a rod, a cup, a shield round them.
struct CoreStack {
  Frame frame;
  std::vector<CoreRing> rings;

  /// The section that holds all rings.
  [[nodiscard]] RingSection bounds() const;
  [[nodiscard]] double distance(double radius, double level) const;
  [[nodiscard]] double distance(const Vector& point) const;
  /// Points on its edges, no more than `spacing` apart.
  [[nodiscard]] std::vector<Vector> rim_points(double spacing) const;
};

/// Whether eddy currents in a ring matter up to a frequency.
bool conducts(const CoreRing& ring, double highest_hz);

/// A place in the half-plane of radius and level.
using Meridian = std::array<double, 2>;
enum CoreDirection { radial, axial };

/// That whole half-plane, cut at every face of the cores.
class CoreGrid {
 public:
  /// A side of a cell that parts a core from the air.
  struct Face {
    CoreDirection along;
    std::size_t span;
    double place;               ///< On the other axis.
    std::vector<int> unknowns;  ///< For each function of the span, its place in outline().
  };

  /// The fields that fall on the cores vary over `detail`, and most sharply at the levels `landmarks`.
  CoreGrid(std::vector<CoreRing> rings, const Frequency& frequency, double detail,
           std::span<const double> landmarks);

  [[nodiscard]] const CoreAxis& axis(int direction) const { return axes_[direction]; }
  [[nodiscard]] double size() const { return size_; }
  /// None in the air.
  [[nodiscard]] std::optional<Material> material(std::size_t radial_span, std::size_t axial_span) const;
  [[nodiscard]] const std::vector<Face>& faces() const { return faces_; }
  /// The shape functions that are not 0 on the faces, by the numbers of their two factors.
  [[nodiscard]] const std::vector<std::array<int, 2>>& outline() const { return outline_; }

 private:
  void add_face(CoreDirection along, std::size_t span, const CoreSpan& before);

  std::vector<CoreRing> rings_;
  double size_;
  std::array<CoreAxis, 2> axes_;
  std::vector<Face> faces_;
  std::vector<std::array<int, 2>> outline_;
};

}  // namespace foucault::probes
