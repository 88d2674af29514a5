#pragma once

#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "foucault/inspection/problem/material.h"

namespace foucault {

// Lengths are in metres and angles in radians unless a name says otherwise. x runs along the scan, z across
// it, and depth from the inspected surface into the specimen.

/// A point of the specimen's cross-section. A negative depth is on the probe's side of the surface.
struct SectionPoint {
  double x = 0;
  double depth = 0;
  bool operator==(const SectionPoint&) const = default;
};

struct SectionBox {
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;

  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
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

/// A simple polygon or an ellipse that runs endlessly across the scan, or right round a tube.
struct CrossSection {
  std::vector<SectionPoint> polygon;
  std::optional<Ellipse> ellipse;
  bool operator==(const CrossSection&) const = default;
};

// In a tube, the z of the shapes below is the way round the bore, and their depth runs along the radius.

/// A notch or a crack of finite length.
struct Slot {
  enum class Profile {
    rectangular,
    semi_elliptical,
    quarter_elliptical,  ///< Deepest at its first end.
    mid_wall,            ///< Half an ellipse, with its straight edge upright at the first end.
    tabulated
  };

  double x = 0;  ///< Of its centre, at its mouth.
  double z = 0;
  double length = 0;
  double width = 0;   ///< 0 for a tight crack, which stops the current and nothing else.
  double top = 0;     ///< The depth of its near edge: 0 when open at the inspected surface.
  double bottom = 0;  ///< The depth of its far edge: the wall's thickness when open at the far side.
  double angle = 0;   ///< Of its length, from its first end to its other, turning from +x towards +z.
  Profile profile = Profile::rectangular;
  bool opens_far = false;      ///< Its mouth, where a profile has its straight edge, is at `bottom`.
  std::vector<double> shares;  ///< Tabulated: of its height, at evenly spaced points from its first end.
  double lean = 0;             ///< From upright. Away from the mouth it moves towards `angle` + 90°.
  double root = 0;  ///< How far it runs on past its first end, to meet a curved or slanting wall all over.

  /// Its near and far edge at a distance along it from its centre.
  [[nodiscard]] std::pair<double, double> depths_at(double along) const;
  bool operator==(const Slot&) const = default;
};

/// A round cavity with its axis at right angles to the wall.
struct Pit {
  enum class Profile { flat, spherical, conical };

  double x = 0;
  double z = 0;
  double radius = 0;  ///< Of its mouth.
  double top = 0;     ///< On its axis.
  double bottom = 0;
  Profile profile = Profile::flat;
  bool opens_far = false;  ///< Its mouth is at `bottom`.

  /// How far it reaches from the plane of its mouth, at a distance from its axis.
  [[nodiscard]] double reach_at(double distance) const;
  bool operator==(const Pit&) const = default;
};

/// A hole through all layers, with a cone at its mouth if it is countersunk.
struct Hole {
  double x = 0;
  double z = 0;
  double radius = 0;
  double bottom = 0;
  double head_radius = 0;  ///< At the surface; 0 without a countersink.
  double head_depth = 0;
  bool operator==(const Hole&) const = default;
};

/// All that lies beyond a straight line through (x, z), between two depths.
struct Edge {
  double x = 0;
  double z = 0;
  double angle = 0;  ///< Of the direction in which it lies, turning from +x towards +z.
  double top = 0;
  double bottom = 0;
  bool operator==(const Edge&) const = default;
};

/// A piece of space whose material is not that of the layers. Where two overlap, the later one holds.
struct Body {
  std::variant<CrossSection, Slot, Pit, Hole, Edge> shape;
  Material material;  ///< Air for a void.

  template <class Shape>
  [[nodiscard]] bool is() const {
    return std::holds_alternative<Shape>(shape);
  }
  /// Whether it ends somewhere across the scan.
  [[nodiscard]] bool is_3d() const { return !is<CrossSection>(); }
  bool operator==(const Body&) const = default;
};

/// A body whose kind is known, for a solver that takes no other.
template <class Shape>
struct BodyOf : Shape {
  Material material;

  operator Body() const { return {static_cast<const Shape&>(*this), material}; }
  bool operator==(const BodyOf&) const = default;
};

/// All the bodies must be of that kind.
template <class Shape>
std::vector<BodyOf<Shape>> bodies_as(std::span<const Body> bodies) {
  std::vector<BodyOf<Shape>> typed;
  for (const Body& body : bodies) typed.push_back({std::get<Shape>(body.shape), body.material});
  return typed;
}

SectionBox bounding_box(const CrossSection& section);
/// As seen across the scan; of an edge, the point that places it.
SectionBox bounding_box(const Body& body);
bool contains(const CrossSection& section, SectionPoint point);
/// Moves it along the scan.
void shift(Body& body, double distance);

}  // namespace foucault
