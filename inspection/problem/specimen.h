#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/inspection/problem/body.h"

namespace foucault {

enum class Geometry { planar, tube, plate };
inline constexpr std::array<std::string_view, 3> geometry_names{"planar", "tube", "plate"};

struct Layer {
  double thickness = 0;
  Material material;
  bool operator==(const Layer&) const = default;
};

/// Structure that the sound specimen has. Its signal is part of the base reading.
struct Feature {
  std::string name;
  Body body;
  bool operator==(const Feature&) const = default;
};

/// The sound part.
struct Specimen {
  Geometry geometry = Geometry::planar;
  double tube_inner_radius = 0;
  std::vector<Layer> layers;  ///< From the inspected surface on, with air beyond. None: the probe in air.
  std::vector<Feature> features;

  /// The depth of each layer's near face, then that of the last one's far face.
  [[nodiscard]] std::vector<double> interface_depths() const;
  [[nodiscard]] double wall_thickness() const { return interface_depths().back(); }
  /// The layers' material at a depth.
  [[nodiscard]] Material material_at(double depth) const;
  /// Whether the probe can move, and its parts lie, across the scan.
  [[nodiscard]] bool has_z() const { return geometry == Geometry::plate; }
  /// Its depths are radii, and its surface is the far side.
  [[nodiscard]] bool is_solid_rod() const { return geometry == Geometry::tube && tube_inner_radius == 0; }
  /// In a tube, z is the arc at this radius: the bore's, or a rod's own.
  [[nodiscard]] double arc_radius() const { return is_solid_rod() ? wall_thickness() : tube_inner_radius; }
  /// Whether probe and part run endlessly across the scan, so that coils read per metre.
  [[nodiscard]] bool is_endless() const { return geometry == Geometry::planar; }
  bool operator==(const Specimen&) const = default;
};

}  // namespace foucault
