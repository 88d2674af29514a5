#pragma once

#include <optional>
#include <span>
#include <vector>

#include "foucault/fem/core/surface_point.h"
#include "foucault/fem/solid/geometry/piece.h"

namespace foucault::solid {

/// The specimen with ever more of its bodies.
enum class Stage { layers, sound, flawed };

/// Beyond this many nepers, a field sends nothing of note back to the probe.
inline constexpr double dead_fading = 5;

/// Below this permeability, the field at an edge is hardly more singular than in other metals.
inline bool is_ferromagnetic(const Material& material) { return material.relative_permeability > 1.5; }

/// An inspection at one frequency, as pieces.
struct Scene {
  Setup setup;
  Frequency frequency;
  std::vector<SurfacePoint> places;  ///< Of the probe.
  std::vector<Piece> pieces;         ///< In a tube, each also a turn before and after.
  /// The z of a plane in which everything is mirrored, the probe's field too. Then one half is solved.
  std::optional<double> mirror;
  /// Whether there is such a plane but for the drive, which is odd in it. Even fields then read nothing.
  bool is_mirrored_oddly = false;

  /// What one of the probe's parts passes over, and the least length over which its field changes much there.
  struct Pass {
    PlanBox sweep;
    double detail = 0;
    double arc = infinity;  ///< Likewise round a tube.
  };
  std::vector<Pass> passes;
  PlanBox sweep;            ///< Of them all.
  double probe_size = 0;    ///< The length over which its field fades.
  double probe_detail = 0;  ///< The finest of the passes.

  bool is_lit_from_front = false;   ///< Whether any part of the probe faces the inspected surface,
  bool is_lit_from_beyond = false;  ///< or the far one.

  /// Later pieces replace earlier ones. Those that hold `point` are measured at `measured_at`, which may be
  /// just across their border.
  [[nodiscard]] Material material(Stage stage, Point point, double depth, Point measured_at) const;
  [[nodiscard]] bool has_features() const;
  /// From a point of the plan, the shorter way round a tube.
  [[nodiscard]] double distance_to(const Pass& pass, Point point) const;
  /// 0 for a plate.
  [[nodiscard]] double girth() const { return 2 * pi * setup.specimen.tube_inner_radius; }
  /// The thinnest skin of the layers that a piece touches and of its own material.
  [[nodiscard]] double skin_depth_at(const Piece& piece) const;
  /// Whether the permeability jumps at a piece.
  [[nodiscard]] bool is_magnetic_at(const Piece& piece) const;
  /// By how many nepers the layers damp the field on its way to a depth.
  [[nodiscard]] double fading_at(double depth) const;
  /// The same from the nearer side that the probe is on.
  [[nodiscard]] double dimming_at(double depth) const;
  /// How far some depths lie under that side.
  [[nodiscard]] double cover_over(const DepthRange& depths) const;
};

enum class Halving { where_mirrored, never };

/// For inspections that differ slightly, so that their pieces correspond.
std::vector<Scene> scenes_of(std::span<const Inspection> inspections, const Frequency& frequency,
                             const std::vector<SurfacePoint>& places,
                             Halving halving = Halving::where_mirrored);

}  // namespace foucault::solid
