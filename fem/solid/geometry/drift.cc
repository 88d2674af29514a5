#include "foucault/fem/solid/geometry/drift.h"

#include "foucault/fem/solid/geometry/blend.h"
#include "foucault/support/error.h"

namespace foucault::solid {
namespace {

/// Whether a piece is that hole, its countersink, or that edge.
bool has_wall(const Piece& piece, const Footprint& wall) {
  const Footprint& print = piece.footprint;
  return piece.is_spared && print.origin == wall.origin &&
         (print.is_disc ? wall.is_disc : print.along == wall.along);
}

/// Only the walls of a flat piece that stands upright need stay in place.
double distance_to_held(const Piece& piece, Point point) {
  return piece.is_flat && !piece.drift ? piece.footprint.distance_to_border(point)
                                       : piece.footprint.distance(point);
}

/// As a notch right round a tube does with its own other end.
bool lean_alike(const Piece& slot, const Piece& other) {
  const auto agree_at = [&](double depth) { return slot.drift(0, depth) == other.drift(0, depth); };
  return other.leans && slot.range.top == other.range.top && slot.range.bottom == other.range.bottom &&
         agree_at(slot.range.top) && agree_at(slot.range.bottom);
}

/// No one drift serves a leaning slot and a wall that crosses it.
void check_clear(const Piece& slot, const Piece& other) {
  if (!overlap(slot, other) || lean_alike(slot, other) || (slot.wall && has_wall(other, *slot.wall))) return;
  // Two cracks at one hole meet at its axis, which stays in place.
  if (slot.wall && other.footprint.first < -1 && !other.footprint.contains(slot.footprint.at(-1))) return;
  const auto is_within = [&](Point sample) { return other.footprint.contains(slot.footprint.at(sample)); };
  const bool runs_along_ring = other.is_endless && !other.is_spared &&
                               std::abs(slot.footprint.across.real()) < 1e-9 * length(slot.footprint.across);
  if (!runs_along_ring &&
      !(other.is_flat && !other.drift && std::ranges::all_of(slot.footprint.samples(), is_within)))
    throw Error("a leaning slot crosses another body's outline, as seen from the probe; make it upright");
}

Point drift_of(const Piece& piece, Point point, double depth) {
  return piece.drift(piece.footprint.nearest(point), std::clamp(depth, piece.range.top, piece.range.bottom));
}

/// The angle round a hole by which a slot's drift carries a point.
double turn_round(const Footprint& hole, const Footprint& slot, Point drift, Point point) {
  const Point way = slot.along / length(slot.along);
  const Point on_slot = slot.at(slot.nearest(point).real()) - hole.origin;
  const double reach = std::max(length(on_slot), length(hole.along));
  return std::asin(std::clamp(cross(way, drift) / reach, -1.0, 1.0));
}

/// A slot's drift, with as much along it as keeps its root on an edge. None of that is left at its tip, where
/// it would fold the cells under a steep front.
Point slide_along(const Footprint& edge, const Footprint& slot, Point drift, Point point) {
  const auto inwards = [&](Point place) { return dot(edge.origin - place, edge.along); };
  const double share = std::clamp(1 - inwards(point) / inwards(slot.at(slot.last)), 0.0, 1.0);
  return drift - share * slot.along * dot(drift, edge.along) / dot(slot.along, edge.along);
}

/// The slivers that join a narrow slot's mouth to the mesh beyond the wall bear only a rigid motion. In a
/// hole they end at its axis.
double rigid_margin(const Piece& slot, const Footprint& wall, const std::vector<Piece>& pieces) {
  double margin = wall.is_disc ? 0.6 * length(wall.along) : 2 * length(slot.footprint.along);
  for (const Piece& other : pieces)
    if (&other != &slot && !has_wall(other, wall))
      margin = std::min(margin, gap_between(slot.footprint, other.footprint) / 3);
  return margin;
}

}  // namespace

Drift::Drift(const Scene& scene) : scene_(&scene) {
  for (const Piece& piece : scene.pieces) {
    margins_.push_back(piece.wall ? rigid_margin(piece, *piece.wall, scene.pieces) : 0);
    std::vector<std::size_t>& wider = wider_.emplace_back();
    for (std::size_t i = 0; i < scene.pieces.size(); ++i) {
      const Piece& other = scene.pieces[i];
      if (&other == &piece) continue;
      if (piece.leans) check_clear(piece, other);
      const auto width = [](const Piece& own) { return std::pair(length(own.footprint.across), &own); };
      if (other.drift && !other.leans && !piece.is_endless && width(other) > width(piece) &&
          overlap(piece, other))
        wider.push_back(i);
    }
    // Over twice the drift, no column overtakes the next.
    for (const Point sample : piece.drift ? piece.footprint.samples() : std::vector<Point>())
      for (const double depth : {piece.range.top, piece.range.bottom})
        relaxation_ = std::max(relaxation_, 2 * length(piece.drift(sample, depth)));
  }
}

Drift::Drift(const Drift& original, const Scene& nearby)
    : scene_(&nearby),
      relaxation_(original.relaxation_),
      margins_(original.margins_),
      wider_(original.wider_) {}

Point Drift::of_free_pieces(Point point, double depth) const {
  Blend along(0.0, relaxation_);
  Blend across = along;
  for (std::size_t i = 0; i < scene_->pieces.size(); ++i) {
    const Piece& piece = scene_->pieces[i];
    double distance = distance_to_held(piece, point);
    for (const std::size_t wider : wider_[i])
      distance += std::max(relaxation_ - scene_->pieces[wider].footprint.distance(point), 0.0);
    if (!along.reaches(distance)) continue;
    const Point drift = piece.drift && !piece.wall ? drift_of(piece, point, depth) : 0;
    along.add(drift.real(), distance);
    const bool is_ring = piece.is_endless && scene_->girth() > 0;
    if (!is_ring) across.add(drift.imag(), distance);
  }
  return {along.value(), across.value()};
}

/// A slot's wall only slides along itself, and so does not hold it back as other pieces do.
double Drift::share_of(std::size_t slot, Point point) const {
  Blend share(0.0, relaxation_ + margins_[slot]);
  const std::optional<Footprint>& wall = scene_->pieces[slot].wall;
  for (std::size_t i = 0; i < scene_->pieces.size() && wall; ++i) {
    const Piece& piece = scene_->pieces[i];
    const double gap = std::max(distance_to_held(piece, point) - margins_[i], 0.0);
    if (share.reaches(gap) && !has_wall(piece, *wall)) share.add(i == slot ? 1 : 0, gap);
  }
  return share.value();
}

std::vector<LevelPoint> Drift::column(Point point, const std::vector<double>& depths) const {
  std::vector<LevelPoint> levels;
  levels.reserve(depths.size());
  for (const double depth : depths)
    levels.push_back({relaxation_ > 0 ? point + of_free_pieces(point, depth) : point, depth});
  struct Twist {
    Point axis;
    std::vector<double> turns;
  };
  std::vector<Twist> twists;
  for (std::size_t slot = 0; slot < scene_->pieces.size() && relaxation_ > 0; ++slot) {
    const Piece& piece = scene_->pieces[slot];
    if (!piece.wall) continue;
    const Footprint& wall = *piece.wall;
    const double share = share_of(slot, point);
    auto twist = std::ranges::find(twists, wall.origin, &Twist::axis);
    if (twist == twists.end())
      twist = twists.insert(twist, {wall.origin, std::vector<double>(depths.size())});
    for (std::size_t i = 0; i < depths.size(); ++i) {
      const Point drift = drift_of(piece, point, depths[i]);
      if (wall.is_disc)
        twist->turns[i] += share * turn_round(wall, piece.footprint, drift, point);
      else
        levels[i].place += share * slide_along(wall, piece.footprint, drift, point);
    }
  }
  for (const auto& [axis, turns] : twists)
    for (std::size_t i = 0; i < depths.size(); ++i) {
      levels[i].place += (point - axis) * (std::polar(1.0, turns[i]) - 1.0);
      // A straight column would cut into the hole.
      const double half = i + 1 < depths.size() ? (turns[i + 1] - turns[i]) / 2 : 0;
      levels[i].bow += (point - axis) * std::polar(1 - std::cos(half), turns[i] + half);
    }
  return levels;
}

}  // namespace foucault::solid
