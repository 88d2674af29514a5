#include "foucault/inspection/problem/probe_overlap.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault {
namespace {

/// Faces that are typed to touch may cross by this much.
constexpr double touching_rounding = 1e-12;

/// A piece in its own coordinates: along its axis, and along its two straight runs.
struct PlacedPiece {
  ProbePiece piece;
  Eigen::Vector3d centre;
  Eigen::Matrix3d axes;  ///< As columns.
  bool is_flat;          ///< A sensor, or the section of an endless piece: it has only z = 0.

  PlacedPiece(const ProbePiece& of, const Pose& pose, bool is_endless)
      : piece(of), centre(pose.centre.data()), is_flat(is_endless || of.kind == ProbePiece::Kind::sensor) {
    const auto axis = static_cast<std::size_t>(piece.axis);
    axes << Eigen::Vector3d(pose.frame.at(axis).data()),
        Eigen::Vector3d(pose.frame[axis == 0 ? 1 : 0].data()),
        Eigen::Vector3d(pose.frame[axis == 2 ? 1 : 2].data());
  }

  [[nodiscard]] double reach() const { return Eigen::Vector3d(piece.half_sizes().data()).norm(); }

  [[nodiscard]] bool holds(const Eigen::Vector3d& point) const {
    const Eigen::Vector3d own = (axes.transpose() * (point - centre)).cwiseAbs();
    const double radius = std::hypot(std::max(own[1] - piece.straight[0] / 2, 0.0),
                                     std::max(own[2] - piece.straight[1] / 2, 0.0));
    return own[0] < piece.height / 2 && radius > piece.inner_radius && radius < piece.outer_radius;
  }

  /// Whether another holds any point of a lattice that reaches to just within this one's faces.
  [[nodiscard]] bool has_point_in(const PlacedPiece& other) const {
    constexpr int steps = 6;
    const int turns = is_flat ? 2 : 24;
    const auto between = [](double from, double to, int step) {
      return std::lerp(from + touching_rounding, to - touching_rounding, static_cast<double>(step) / steps);
    };
    for (int turn = 0; turn < turns; ++turn) {
      const Complex way = std::polar(1.0, 2 * pi * turn / turns);
      for (int i = 0; i <= steps; ++i) {
        const Complex across = between(piece.inner_radius, piece.outer_radius, i) * way +
                               Complex(std::copysign(piece.straight[0] / 2, way.real()),
                                       std::copysign(piece.straight[1] / 2, way.imag()));
        for (int j = 0; j <= steps; ++j)
          if (other.holds(centre + axes * Eigen::Vector3d(between(-piece.height / 2, piece.height / 2, j),
                                                          across.real(), across.imag())))
            return true;
      }
    }
    return false;
  }
};

bool overlap(const PlacedPiece& core, const PlacedPiece& other) {
  const Eigen::Vector3d offset = core.axes.transpose() * (other.centre - core.centre);
  if (offset.norm() >= core.reach() + other.reach()) return false;
  const bool is_on_one_axis = core.axes.col(0) == other.axes.col(0) &&
                              offset.tail(2).norm() < touching_rounding &&
                              other.piece.straight == core.piece.straight;
  if (!is_on_one_axis)
    return other.has_point_in(core) ||
           (other.piece.kind != ProbePiece::Kind::sensor && core.has_point_in(other));
  return std::abs(offset[0]) < (core.piece.height + other.piece.height) / 2 - touching_rounding &&
         std::max(core.piece.inner_radius, other.piece.inner_radius) <
             std::min(core.piece.outer_radius, other.piece.outer_radius) - touching_rounding;
}

}  // namespace

std::optional<std::pair<ProbePiece, ProbePiece>> first_overlap(const Setup& setup) {
  if (setup.probe.cores.empty()) return std::nullopt;
  const std::vector<Pose> poses = poses_of(setup);
  std::vector<PlacedPiece> placed;
  for (const ProbePiece& piece : pieces_of(setup))
    placed.emplace_back(piece, poses[placed.size()], setup.specimen.is_endless());
  for (const PlacedPiece& core : placed) {
    if (core.piece.kind != ProbePiece::Kind::core) continue;
    for (const PlacedPiece& other : placed)
      if (&other != &core && overlap(core, other)) return std::pair(core.piece, other.piece);
  }
  return std::nullopt;
}

}  // namespace foucault
