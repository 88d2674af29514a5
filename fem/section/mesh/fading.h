#pragma once

#include <array>
#include <vector>

#include "foucault/fem/section/mesh/coarse_mesh.h"

namespace foucault::section {

/// How far a field has faded at a point of a region, in nepers.
class Fading {
 public:
  virtual ~Fading() = default;

  /// The distance over which it fades by a neper at the quickest; infinite where it does not fade.
  [[nodiscard]] virtual double skin(const Region& region) const = 0;
  [[nodiscard]] virtual double at(Point point, const Region& region) const = 0;
};

/// Of the incident field within a body, from that body's top or, if the probe lies beyond, from its bottom.
class IncidentFading : public Fading {
 public:
  IncidentFading(const Problem& problem, const MeshPlan& plan);

  [[nodiscard]] double skin(const Region& region) const override;
  [[nodiscard]] double at(Point point, const Region& region) const override;
  /// The skin depths of sound specimen above a depth.
  [[nodiscard]] double from_surface(double depth) const;

 private:
  int first_driven_;
  std::vector<double> depths_;
  std::vector<double> skins_;  // by layer
  // By body. Infinite where no field comes from that side.
  std::vector<double> at_body_top_;
  std::vector<double> at_body_bottom_;
};

/// Of the scattered field in a conductor: the skin depths from the nearest face, plus what the field has lost
/// on its way from the driven bodies to that face.
class ScatteredFading : public Fading {
 public:
  ScatteredFading(const Problem& problem, const MeshPlan& plan, const Outline& outline);

  [[nodiscard]] double skin(const Region& region) const override;
  [[nodiscard]] double at(Point point, const Region& region) const override;

 private:
  const Problem& problem_;
  const MeshPlan& plan_;
  double source_x_;
  double source_reach_;
  std::vector<double> depths_;
  std::vector<double> to_interface_;
  std::vector<std::array<Point, 2>> driven_edges_;
  std::vector<std::array<Point, 2>> echoing_edges_;
};

}  // namespace foucault::section
