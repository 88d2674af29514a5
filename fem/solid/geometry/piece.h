#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "foucault/fem/solid/geometry/footprint.h"
#include "foucault/inspection/problem/inspection.h"

namespace foucault::solid {

struct DepthRange {
  double top = infinity;
  double bottom = -infinity;

  void enclose(const DepthRange& other) {
    top = std::min(top, other.top);
    bottom = std::max(bottom, other.bottom);
  }
  [[nodiscard]] double gap_to(const DepthRange& other) const {
    return std::max({0.0, other.top - bottom, top - other.bottom});
  }
};

/// A body, or a part of one, as the general solver sees every kind: a footprint, and the depths between which
/// it fills each column over that.
struct Piece {
  Footprint footprint;
  /// At an (a, b) of the footprint. It is continuous, and smooth between the creases.
  std::function<DepthRange(Point local)> depths;
  /// How far the column at an (a, b) stands aside at a depth. Empty where the walls follow the depth.
  std::function<Point(Point local, double depth)> drift;
  /// That of the hole or the edge at which a leaning slot starts. Its columns drift along that wall.
  std::optional<Footprint> wall;
  std::vector<Curve> creases;  ///< Where `depths` has a kink or crosses a face of a layer.

  Material material;
  bool is_tight = false;  ///< It keeps the layers' permeability.
  bool leans = false;
  bool is_defect = false;
  bool is_spared = false;   ///< A hole or an edge, which defects do not cut.
  bool is_endless = false;  ///< It runs out of every mesh, or right round a tube.
  bool is_narrow = false;   ///< The field hardly changes across it.
  /// Another wide piece's floor crosses its own, on a curve that no crease follows.
  bool is_crossed = false;
  DepthRange range;     ///< Of all its columns.
  bool is_flat = true;  ///< All its columns are alike.
  double size = 0;      ///< Half its greatest extent; of an endless one, its height.
};

std::vector<Piece> pieces_of(const Body& body, const Specimen& specimen);
/// Those of the features, then those of the defects.
std::vector<Piece> pieces_of(const Inspection& inspection);

/// In the plan.
bool overlap(const Piece& one, const Piece& other);

/// Moves it across the scan.
Piece moved_across(Piece piece, double distance);

}  // namespace foucault::solid
