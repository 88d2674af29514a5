#include "foucault/fem/solid/geometry/stack.h"

#include "foucault/fem/solid/geometry/blend.h"

namespace foucault::solid {
namespace {

/// A tube's axis is a perfect conductor of this share of the bore's radius, which bars 4e-4 of its area.
constexpr double axis_radius = 0.02;

}  // namespace

Stack::Stack(const Scene& scene, double far) : scene_(&scene), far_(far), drift_(scene) {
  find_faces();
  for (std::size_t i = 0; i + 1 < faces_.size(); ++i)
    within_.emplace_back(scene, DepthRange{faces_[i], faces_[i + 1]});
  measure();
}

Stack::Stack(const Stack& original, const Scene& nearby)
    : scene_(&nearby), original_(original.scene_), far_(original.far_), drift_(original.drift_, nearby) {
  find_faces();
  if (faces_.size() != original.faces_.size()) faces_ = original.faces_;
  for (std::size_t i = 0; i + 1 < faces_.size(); ++i)
    within_.emplace_back(original.within_[i], nearby, DepthRange{faces_[i], faces_[i + 1]});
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

std::vector<double> Stack::depths_at(Point point) const {
  const double bore = scene_->setup.specimen.tube_inner_radius;
  std::vector<double> depths{bore > 0 ? axis_radius * (bore + faces_.front()) - bore : faces_.front() - far_};
  for (const LayerLevels& layer : within_) layer.append_depths(point, depths);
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
