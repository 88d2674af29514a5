#include "foucault/fem/solid/geometry/layer_levels.h"

#include "foucault/fem/solid/geometry/blend.h"

namespace foucault::solid {
namespace {

/// Where a floor runs out, its slab keeps this share of the layer, or of the piece if that is thinner.
constexpr double pinch = 3e-3;

/// A level between two pieces may be this steep. Steeper cells would need a higher order.
constexpr double steepest_link = 0.5;

/// Whether a bowl, such as a countersink, takes in whatever of another piece reaches into it. The other's
/// levels may then lie on its floor.
bool hides(const Piece& bowl, const Piece& other) {
  const auto is_bowl = [](const Piece& piece) {
    const DepthRange rim = piece.depths(1);
    return piece.footprint.is_disc && rim.bottom - rim.top < 1e-6 * (piece.range.bottom - piece.range.top);
  };
  return is_bowl(bowl) && !other.is_spared && overlap(bowl, other) &&
         (bowl.is_spared || (bowl.material == other.material && (!is_bowl(other) || &bowl < &other)));
}

}  // namespace

LayerLevels::LayerLevels(const Scene& scene, DepthRange faces) : scene_(&scene), faces_(faces) {
  share_levels();
  order_levels();
}

LayerLevels::LayerLevels(LayerLevels original, const Scene& nearby, DepthRange faces)
    : scene_(&nearby),
      faces_(faces),
      is_nearby_(true),
      levels_(std::move(original.levels_)),
      orders_(std::move(original.orders_)) {}

double LayerLevels::depth_of(const Surface& surface, Point local) const {
  return std::clamp(scene_->pieces[surface.piece].depths(local).*surface.side, faces_.top, faces_.bottom);
}

LayerLevels::Sides LayerLevels::sides_of(const Surface& one, const Surface& other) const {
  Sides sides;
  for (const bool is_swapped : {false, true}) {
    const Surface& from = is_swapped ? other : one;
    const Surface& to = is_swapped ? one : other;
    const Footprint& own = scene_->pieces[from.piece].footprint;
    const Footprint& others = scene_->pieces[to.piece].footprint;
    std::vector<Point> samples = own.samples();
    samples.push_back(own.nearest(others.origin));
    for (const Point sample : samples) {
      const Point point = own.at(sample);
      const double step = depth_of(to, others.nearest(point)) - depth_of(from, sample);
      if (std::abs(step) > steepest_link * others.distance(point) + 1e-9 * (faces_.bottom - faces_.top))
        ((step > 0) != is_swapped ? sides.is_above : sides.is_below) = true;
    }
  }
  return sides;
}

void LayerLevels::share_levels() {
  std::vector<std::vector<double>> depths_of_levels;
  const double rounding = 1e-9 * (faces_.bottom - faces_.top);
  for (std::size_t piece = 0; piece < scene_->pieces.size(); ++piece)
    for (const auto side : {&DepthRange::top, &DepthRange::bottom}) {
      const Surface surface{piece, side};
      std::vector<double> depths;
      for (const Point sample : scene_->pieces[piece].footprint.samples())
        depths.push_back(depth_of(surface, sample));
      const auto [least, most] = std::ranges::minmax(depths);
      if (most < faces_.top + rounding || least > faces_.bottom - rounding) continue;
      const auto suits = [&](const Level& level) {
        return std::ranges::none_of(level.surfaces, [&](const Surface& other) {
          const Sides sides = sides_of(surface, other);
          return sides.is_above || sides.is_below;
        });
      };
      const std::size_t index = std::ranges::find_if(levels_, suits) - levels_.begin();
      levels_.resize(std::max(levels_.size(), index + 1));
      depths_of_levels.resize(levels_.size());
      levels_[index].surfaces.push_back(surface);
      depths_of_levels[index].insert(depths_of_levels[index].end(), depths.begin(), depths.end());
    }
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    const std::vector<double>& depths = depths_of_levels[i];
    const auto [least, most] = std::ranges::minmax(depths);
    for (const double depth : depths) levels_[i].usual_depth += depth / static_cast<double>(depths.size());
    if (most - least > rounding) levels_[i].relaxation = most - least;
  }
}

void LayerLevels::order_levels() {
  for (std::size_t upper = 0; upper < levels_.size(); ++upper)
    for (std::size_t lower = 0; lower < levels_.size(); ++lower) {
      Order order{upper, lower};
      Sides all;
      for (const Surface& one : levels_[upper].surfaces)
        for (const Surface& other : levels_[lower].surfaces) {
          const Piece& own = scene_->pieces[one.piece];
          const Piece& others = scene_->pieces[other.piece];
          Sides sides = sides_of(one, other);
          if (hides(own, others)) {
            order.upper_hides = true;
            sides = {one.side == &DepthRange::bottom, one.side == &DepthRange::top};
          } else if (hides(others, own)) {
            sides = {other.side == &DepthRange::top, other.side == &DepthRange::bottom};
          }
          all = {all.is_above || sides.is_above, all.is_below || sides.is_below};
        }
      if (all.is_above && !all.is_below) orders_.push_back(order);
    }
}

double LayerLevels::depth_at(const Level& level, Point point) const {
  if (level.relaxation == 0 && (!is_nearby_ || level.surfaces.size() == 1))
    return depth_of(level.surfaces.front(), 0);
  // Flat floors at one depth may part in a nearby scene.
  Blend blend(level.usual_depth, level.relaxation > 0 ? level.relaxation : scene_->probe_size);
  for (const Surface& surface : level.surfaces) {
    const Footprint& print = scene_->pieces[surface.piece].footprint;
    if (const double distance = print.distance(point); blend.reaches(distance))
      blend.add(depth_of(surface, print.nearest(point)), distance);
  }
  return blend.value();
}

double LayerLevels::distance_to(const Level& level, Point point) const {
  double least = infinity;
  for (const Surface& surface : level.surfaces)
    least = std::min(least, scene_->pieces[surface.piece].footprint.distance(point));
  return least;
}

void LayerLevels::append_depths(Point point, std::vector<double>& depths) const {
  std::vector<double> within;
  double thinnest = faces_.bottom - faces_.top;
  for (const Level& level : levels_) {
    within.push_back(depth_at(level, point));
    const DepthRange& range = scene_->pieces[level.surfaces.front().piece].range;
    thinnest = std::min(thinnest, range.bottom - range.top);
  }
  for (const auto& [upper, lower, upper_hides] : orders_) {
    if (within[upper] <= within[lower]) continue;
    // The level that is further from its pieces gives way.
    const double tie = 1e-9 * thinnest;
    const double of_upper = distance_to(levels_[upper], point) + (upper_hides ? 0 : tie);
    const double of_lower = distance_to(levels_[lower], point) + (upper_hides ? tie : 0);
    within[upper] = within[lower] = std::lerp(within[upper], within[lower], of_upper / (of_upper + of_lower));
  }
  std::ranges::sort(within);
  depths.push_back(faces_.top);
  for (std::size_t i = 0; i < within.size(); ++i) {
    const double room_below = pinch * thinnest * static_cast<double>(within.size() - i);
    depths.push_back(
        std::max(std::min(within[i], faces_.bottom - room_below), depths.back() + pinch * thinnest));
  }
}

}  // namespace foucault::solid
