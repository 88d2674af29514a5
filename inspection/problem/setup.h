#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace foucault {

// Lengths are in metres and angles in radians unless a name says otherwise. x runs along the scan, z across
// it, and depth from the inspected surface into the specimen.

enum class Geometry { planar, tube, plate };
inline constexpr std::array<std::string_view, 3> geometry_names{"planar", "tube", "plate"};

/// Air by default.
struct Material {
  double conductivity = 0;
  double relative_permeability = 1;

  /// Infinite in an insulator.
  [[nodiscard]] double skin_depth(double frequency_hz) const;
  bool operator==(const Material&) const = default;
};

struct Layer {
  double thickness = 0;
  Material material;
  bool operator==(const Layer&) const = default;
};

/// Round in a tube and over a plate; two bars of opposite current in a planar problem.
struct Coil {
  std::string name;
  double inner_radius = 0;
  double outer_radius = 0;
  double height = 0;  ///< Axial in a tube.
  double turns = 1;
  double current = 0;  ///< 0 makes it a pick-up.
  double x = 0;
  double y = 0;  ///< Raises its underside above the probe's; unused in a tube.
  double z = 0;
  bool operator==(const Coil&) const = default;
};

/// Reads the mean B over a rectangle, `width` along x. In a tube its underside faces the wall.
struct Sensor {
  std::string name;
  double width = 0;
  double height = 0;
  double x = 0;
  double y = 0;
  double z = 0;
  bool operator==(const Sensor&) const = default;
};

struct Probe {
  double lift_off = 0;  ///< In a tube it places the sensors only: the coils' radii set their gap.
  std::vector<Coil> coils;
  std::vector<Sensor> sensors;
  bool operator==(const Probe&) const = default;
};

/// Where the probe stands, in the millimetres that the user typed so that outputs repeat them exactly.
struct Scan {
  std::vector<double> x_mm{0.0};
  std::vector<double> z_mm;  ///< Empty for a line at z = 0; else one per x, with x varying fastest.
  bool operator==(const Scan&) const = default;
};

/// Everything about an inspection but its defects.
struct Setup {
  Geometry geometry = Geometry::planar;
  std::vector<double> frequencies_hz;
  double tube_inner_radius = 0;
  std::vector<Layer> layers;  ///< From the inspected surface on, with air beyond. None: the probe in air.
  Probe probe;
  Scan scan;

  /// The depth of each layer's near face, then that of the last one's far face.
  [[nodiscard]] std::vector<double> interface_depths() const;
  [[nodiscard]] double wall_thickness() const { return interface_depths().back(); }
  /// The sound specimen's material at a depth.
  [[nodiscard]] Material material_at(double depth) const;
  bool operator==(const Setup&) const = default;
};

/// One reading of the probe.
struct Channel {
  enum class Quantity { impedance, voltage, bx, by, bz };

  std::string name;  ///< Such as "exciter.Z".
  Quantity quantity;
  std::size_t part;  ///< Its index among the probe's coils, or among its sensors.

  [[nodiscard]] bool is_coil() const {
    return quantity == Quantity::impedance || quantity == Quantity::voltage;
  }
};

/// Each coil's Z or V, then each sensor's Bx, By and, over a plate, Bz.
std::vector<Channel> channels_of(const Setup& setup);
std::vector<std::string> channel_names(const Setup& setup);

/// Frequencies times positions times channels.
std::size_t readings_per_case(const Setup& setup);

}  // namespace foucault
