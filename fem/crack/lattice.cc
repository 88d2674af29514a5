#include "foucault/fem/crack/lattice.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace foucault::crack {
namespace {

constexpr double fewest_columns = 28;
constexpr double most_columns = 120;
/// A hat reaches a whole cell from its node, so a node stands for the cell that lies this share of one
/// further out.
constexpr double overhang = 0.4;

/// A long crack needs columns as fine as the probe's field.
double column_step_of(const Slot& slot, const Probe& probe) {
  const double radius = std::ranges::min(probe.coils, {}, &Coil::outer_radius).outer_radius;
  return std::clamp(radius / 4, slot.length / most_columns, slot.length / (fewest_columns + 2 * overhang));
}

}  // namespace

std::pair<double, double> metal_round(const Slot& slot, const Specimen& specimen) {
  const std::vector<double> faces = specimen.interface_depths();
  for (std::size_t first = 0, last = 0; first < specimen.layers.size(); first = last + 1) {
    for (last = first; last < specimen.layers.size() && specimen.layers[last].material.conductivity > 0;)
      ++last;
    if (faces[first] <= slot.top && slot.bottom <= faces[last]) return {faces[first], faces[last]};
  }
  return {};
}

Lattice::Lattice(const Slot& slot, const Setup& setup)
    : column_step_(column_step_of(slot, setup.probe)),
      row_step_((slot.opens_far ? -1 : 1) * (slot.bottom - slot.top) / (rows - 1 + overhang)),
      last_column_(static_cast<int>(std::lround(slot.length / 2 / column_step_ - overhang))),
      mouth_(slot.opens_far ? slot.bottom : slot.top),
      faces_(setup.specimen.interface_depths()) {
  std::tie(metal_top_, metal_bottom_) = metal_round(slot, setup.specimen);
}

double Lattice::hat(int row, double depth) const {
  if (depth < metal_top_ || depth > metal_bottom_) return 0;
  return std::max(1 - std::abs(depth - depth_of(row)) / row_step(), 0.0);
}

std::vector<double> Lattice::kinks() const {
  std::vector<double> depths;
  for (int row = -1; row <= rows; ++row)
    depths.push_back(std::clamp(depth_of(row), metal_top_, metal_bottom_));
  const auto [first, last] = std::ranges::minmax(depths);
  for (const double face : faces_)
    if (face > first && face < last) depths.push_back(face);
  std::ranges::sort(depths);
  const auto is_same = [&](double a, double b) { return b - a < 1e-6 * row_step(); };
  depths.erase(std::unique(depths.begin(), depths.end(), is_same), depths.end());
  return depths;
}

double Lattice::coverage(const Node& node, const Slot& slot, double along) const {
  const double inner = depth_of(node.row == 0 ? 0 : node.row - 0.5 + overhang),
               outer = depth_of(node.row + 0.5 + overhang);
  const double top = std::max(std::min(inner, outer), metal_top_),
               bottom = std::min(std::max(inner, outer), metal_bottom_);
  const double left = (node.column - 0.5 + (node.column > 0 ? overhang : -overhang)) * column_step_;
  const double right = (node.column + 0.5 + (node.column < 0 ? -overhang : overhang)) * column_step_;
  const double from = std::max(left - along, -slot.length / 2), to = std::min(right - along, slot.length / 2);
  constexpr int strips = 8;
  double covered = 0;
  for (int strip = 0; from < to && strip < strips; ++strip) {
    const auto [near, far] = slot.depths_at(std::lerp(from, to, (strip + 0.5) / strips));
    covered += std::max(std::min(far, bottom) - std::max(near, top), 0.0) * (to - from) / strips;
  }
  return covered / ((right - left) * (bottom - top));
}

}  // namespace foucault::crack
