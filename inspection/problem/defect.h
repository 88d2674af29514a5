#pragma once

#include <optional>
#include <vector>

#include "foucault/inspection/problem/setup.h"

namespace foucault {

/// A point of the specimen's cross-section. A negative depth is on the probe's side of the surface.
struct SectionPoint {
  double x = 0;
  double depth = 0;
  bool operator==(const SectionPoint&) const = default;
};

struct Ellipse {
  SectionPoint centre;
  double half_width = 0;
  double half_height = 0;
  double angle = 0;  ///< Of its width axis, turning from +x towards greater depth.

  /// The point at a parameter from 0 to 2π.
  [[nodiscard]] SectionPoint at(double parameter) const;
  bool operator==(const Ellipse&) const = default;
};

/// A defect of a planar or tube problem where it lies: a simple polygon, or an ellipse.
/// Where two overlap, the later one's material holds.
struct Flaw {
  std::vector<SectionPoint> polygon;
  std::optional<Ellipse> ellipse;
  Material material;  ///< Air for a void.
  bool operator==(const Flaw&) const = default;
};

/// A defect of a plate, in 3D.
struct Slot {
  enum class Profile { rectangular, semi_elliptical };

  double x = 0;  ///< Of its centre.
  double z = 0;
  double length = 0;
  double width = 0;
  double top = 0;     ///< The depth of its near edge: 0 when open at the inspected surface.
  double bottom = 0;  ///< The depth of its far edge: the wall's thickness when open at the far side.
  double angle = 0;   ///< Of its length, turning from +x towards +z.
  Profile profile = Profile::rectangular;
  bool opens_far = false;  ///< A semi-ellipse has its straight edge at `bottom`, not at `top`.
  Material material;
  bool operator==(const Slot&) const = default;
};

/// One specimen under one probe with every number fixed: what a solver is given.
struct Inspection {
  Setup setup;
  std::vector<Flaw> flaws;
  std::vector<Slot> slots;
  bool operator==(const Inspection&) const = default;
};

struct SectionBox {
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;

  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
};

SectionBox bounding_box(const Flaw& flaw);
bool contains(const Flaw& flaw, SectionPoint point);
/// The inspection with all its defects moved along the scan.
Inspection shifted(Inspection inspection, double distance);

}  // namespace foucault
