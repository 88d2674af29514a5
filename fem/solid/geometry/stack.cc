#include "foucault/fem/solid/geometry/stack.h"

#include "foucault/fem/solid/geometry/blend.h"

namespace foucault::solid {
namespace {

/// Where a floor runs out, its slab keeps this share of the layer, or of the piece if that is thinner.
constexpr double pinch = 3e-3;

/// A level between two pieces may be this steep. Steeper cells would need a higher order.
constexpr double steepest_link = 0.5;

/// A tube's axis is a perfect conductor of this share of the bore's radius, which bars 4e-4 of its area.
constexpr double axis_radius = 0.02;

}  // namespace

Stack::Stack(const Scene& scene, double far) : scene_(&scene), far_(far), drift_(scene) {
  find_faces();
  shared_.resize(faces_.size() - 1);
  for (std::size_t layer = 0; layer < shared_.size(); ++layer) share_levels(layer);
  measure();
}

Stack::Stack(const Stack& original, const Scene& nearby)
    : scene_(&nearby),
      original_(original.scene_),
      far_(original.far_),
      shared_(original.shared_),
      drift_(original.drift_, nearby) {
  find_faces();
  if (faces_.size() != original.faces_.size()) faces_ = original.faces_;
  measure();
}

/// Pieces outside the wall lie in layers of air.
void Stack::find_faces() {
  faces_ = scene_->setup.specimen.interface_depths();
  DepthRange all;
  for (const Piece& piece : scene_->pieces) all.enclose(piece.range);
  const double rounding = 1e-9 * (all.bottom - all.top);
  if (all.top < faces_.front() - rounding) faces_.insert(faces_.begin(), all.top);
  if (all.bottom > faces_.back() + rounding) faces_.push_back(all.bottom);
}

double Stack::depth_of(const Surface& surface, Point local, std::size_t layer) const {
  return std::clamp(scene_->pieces[surface.piece].depths(local).*surface.side, faces_[layer],
                    faces_[layer + 1]);
}

bool Stack::can_share(const Surface& one, const Surface& other, std::size_t layer) const {
  const Footprint& own = scene_->pieces[one.piece].footprint;
  const Footprint& others = scene_->pieces[other.piece].footprint;
  std::vector<Point> samples = own.samples();
  samples.push_back(own.nearest(others.origin));
  return std::ranges::all_of(samples, [&](Point sample) {
    const Point point = own.at(sample);
    const double step =
        std::abs(depth_of(one, sample, layer) - depth_of(other, others.nearest(point), layer));
    return step <= steepest_link * others.distance(point) + 1e-9 * (faces_[layer + 1] - faces_[layer]);
  });
}

void Stack::share_levels(std::size_t layer) {
  std::vector<SharedLevel>& levels = shared_[layer];
  std::vector<std::vector<double>> depths_of_levels;
  const double rounding = 1e-9 * (faces_[layer + 1] - faces_[layer]);
  for (std::size_t piece = 0; piece < scene_->pieces.size(); ++piece)
    for (const auto side : {&DepthRange::top, &DepthRange::bottom}) {
      const Surface surface{piece, side};
      std::vector<double> depths;
      for (const Point sample : scene_->pieces[piece].footprint.samples())
        depths.push_back(depth_of(surface, sample, layer));
      const auto [least, most] = std::ranges::minmax(depths);
      if (most < faces_[layer] + rounding || least > faces_[layer + 1] - rounding) continue;
      const auto suits = [&](const SharedLevel& level) {
        return std::ranges::all_of(level.surfaces, [&](const Surface& other) {
          return can_share(surface, other, layer) && can_share(other, surface, layer);
        });
      };
      const std::size_t index = std::ranges::find_if(levels, suits) - levels.begin();
      levels.resize(std::max(levels.size(), index + 1));
      depths_of_levels.resize(levels.size());
      levels[index].surfaces.push_back(surface);
      depths_of_levels[index].insert(depths_of_levels[index].end(), depths.begin(), depths.end());
    }
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::vector<double>& depths = depths_of_levels[i];
    const auto [least, most] = std::ranges::minmax(depths);
    for (const double depth : depths) levels[i].usual_depth += depth / static_cast<double>(depths.size());
    if (most - least > rounding) levels[i].relaxation = most - least;
  }
}

double Stack::depth_at(const SharedLevel& level, Point point, std::size_t layer) const {
  if (level.relaxation == 0 && (original_ == nullptr || level.surfaces.size() == 1))
    return depth_of(level.surfaces.front(), 0, layer);
  // Flat floors at one depth may part in a nearby scene.
  Blend blend(level.usual_depth, level.relaxation > 0 ? level.relaxation : scene_->probe_size);
  for (const Surface& surface : level.surfaces) {
    const Footprint& print = scene_->pieces[surface.piece].footprint;
    if (const double distance = print.distance(point); blend.reaches(distance))
      blend.add(depth_of(surface, print.nearest(point), layer), distance);
  }
  return blend.value();
}

std::vector<double> Stack::depths_at(Point point) const {
  const double bore = scene_->setup.specimen.tube_inner_radius;
  std::vector<double> depths{bore > 0 ? axis_radius * (bore + faces_.front()) - bore : faces_.front() - far_};
  for (std::size_t layer = 0; layer < shared_.size(); ++layer) {
    depths.push_back(faces_[layer]);
    std::vector<double> within;
    double thinnest = faces_[layer + 1] - faces_[layer];
    for (const SharedLevel& level : shared_[layer]) {
      within.push_back(depth_at(level, point, layer));
      const DepthRange& range = scene_->pieces[level.surfaces.front().piece].range;
      thinnest = std::min(thinnest, range.bottom - range.top);
    }
    std::ranges::sort(within);
    for (std::size_t i = 0; i < within.size(); ++i) {
      const double room_below = pinch * thinnest * static_cast<double>(within.size() - i);
      depths.push_back(
          std::max(std::min(within[i], faces_[layer + 1] - room_below), depths.back() + pinch * thinnest));
    }
  }
  depths.insert(depths.end(), {faces_.back(), faces_.back() + far_});
  return depths;
}

/// Each footprint takes its points with it, and the plan round it follows.
Point Stack::carried(Point point) const {
  if (original_ == nullptr) return point;
  const double widening = scene_->girth() > 0 ? scene_->girth() / original_->girth() : 1;
  const auto widened = [&](Point place) { return Point(place.real(), place.imag() * widening); };
  double reach = 0;
  for (const Piece& piece : original_->pieces) reach = std::max(reach, piece.size);
  Blend along(0.0, reach);
  Blend across = along;
  for (std::size_t i = 0; i < scene_->pieces.size(); ++i) {
    const Footprint& print = original_->pieces[i].footprint;
    const double distance = print.distance(point);
    if (!along.reaches(distance)) continue;
    const Point local = print.nearest(point);
    const Point step = scene_->pieces[i].footprint.at(local) - widened(print.at(local));
    along.add(step.real(), distance);
    if (!scene_->pieces[i].is_endless || scene_->girth() == 0) across.add(step.imag(), distance);
  }
  return widened(point) + Point(along.value(), across.value());
}

std::vector<LevelPoint> Stack::levels_at(Point point) const {
  point = carried(point);
  return drift_.column(point, depths_at(point));
}

void Stack::measure() {
  const std::vector<double> usual = depths_at({1e6, 0});
  for (std::size_t i = 0; i + 1 < usual.size(); ++i) {
    const bool is_outer = i == 0 || i + 2 == usual.size();
    const auto below = std::ranges::upper_bound(faces_, usual[i]);
    const DepthRange own{usual[i], usual[i + 1]};
    slabs_.push_back(
        {own, is_outer ? own : DepthRange{*(below - 1), *below}, usual[i + 1] - usual[i], is_outer});
  }
  for (const Piece& piece : scene_->pieces)
    for (const Point sample : piece.is_flat ? std::vector{Point()} : piece.footprint.samples()) {
      const std::vector<double> depths = depths_at(piece.footprint.at(sample));
      for (std::size_t i = 0; i < slabs_.size(); ++i)
        slabs_[i].thickest = std::max(slabs_[i].thickest, depths[i + 1] - depths[i]);
    }
}

}  // namespace foucault::solid
