#pragma once

#include "foucault/fem/plate/incident/winding.h"

namespace foucault::plate {

/// The probe's parts on one side of the plate, for choosing grids. Each is taken as a round, upright winding
/// whose field is about as sharp as its own.
struct SideView {
  struct Part {
    Winding winding;
    double finest = 0;  ///< The finest detail of its field that is kept where it touches the plate.
    double size = 0;
    bool is_driven = false;
  };
  /// The longest and the shortest length over which the parts' fields vary.
  struct Scales {
    double size = 0;
    double finest = 0;
  };

  Setup setup;  ///< With the layers as seen from this side.
  bool is_far = false;
  std::vector<Part> parts;

  /// From a depth under the inspected surface to one under this side.
  [[nodiscard]] double own_depth(double depth) const {
    return is_far ? std::max(setup.specimen.wall_thickness() - depth, 0.0) : depth;
  }
  [[nodiscard]] Scales scales(double own_depth) const;
};

/// One for each side that has any parts.
std::vector<SideView> side_views(const Setup& setup);

}  // namespace foucault::plate
