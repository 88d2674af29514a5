#include "foucault/fem/plate/grid/slot_layout.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "foucault/fem/core/solver.h"
#include "foucault/support/numbers.h"

namespace foucault::plate {
namespace {

/// The scattered field falls at least as the square of distance, so this wall costs 1e-5.
constexpr double far_wall_sizes = 300;
/// Planes closer than this part of the smallest slot are one.
constexpr double coincident = 1e-8;

/// A slot in the grid's frame.
struct Block {
  std::array<std::array<Break, 2>, 3> faces;
  Material fill;
};

std::vector<Block> blocks_of(const Problem& problem, const SlotLayout& frame) {
  std::vector<Block> blocks;
  for (const FilledSlot& slot : problem.slots) {
    const double turn = slot.angle - frame.angle;
    if (std::abs(std::sin(2 * turn)) > 1e-9)
      throw Declined("one grid cannot hold slots at a slant to each other");
    const auto [along_size, across_size] = std::abs(std::sin(turn)) > 0.5
                                               ? std::pair(slot.width, slot.length)
                                               : std::pair(slot.length, slot.width);
    const auto faces = [](double from, double to) { return std::array{Break{from, true}, Break{to, true}}; };
    const SurfacePoint middle = frame.local({slot.x, slot.z});
    blocks.push_back(
        {{faces(middle.x - along_size / 2, middle.x + along_size / 2), faces(slot.top, slot.bottom),
          faces(middle.z - across_size / 2, middle.z + across_size / 2)},
         slot.material});
  }
  return blocks;
}

std::array<double, 2> extent_of(const std::vector<Block>& blocks, Direction axis) {
  std::array extent{infinity, -infinity};
  for (const Block& block : blocks)
    extent = {std::min(extent[0], block.faces[axis][0].position),
              std::max(extent[1], block.faces[axis][1].position)};
  return extent;
}

bool is_mirrored(const std::vector<Block>& blocks, int mirror_axis, double slack) {
  const auto mirrors = [&](const Block& a, const Block& b) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int side = 0; side < 2; ++side) {
        const double image =
            axis == mirror_axis ? -b.faces[axis][1 - side].position : b.faces[axis][side].position;
        if (std::abs(a.faces[axis][side].position - image) > slack) return false;
      }
    }
    return true;
  };
  // With several fills the order of overlapping blocks matters, so each must be its own image.
  const bool one_fill = std::ranges::all_of(blocks, [&](const Block& b) { return b.fill == blocks[0].fill; });
  return std::ranges::all_of(blocks, [&](const Block& a) {
    return one_fill ? std::ranges::any_of(blocks, [&](const Block& b) { return mirrors(a, b); })
                    : mirrors(a, a);
  });
}

/// Adds the blocks' faces that lie between the given breaks, which hold the axis's two ends.
std::vector<Break> with_faces(std::vector<Break> breaks, const std::vector<Block>& blocks, int axis,
                              double slack) {
  for (const Block& block : blocks) {
    for (const Break& face : block.faces[axis]) {
      const auto next = std::ranges::lower_bound(breaks, face.position - slack, {}, &Break::position);
      if (next == breaks.begin() || next == breaks.end()) continue;
      if (next->position <= face.position + slack)
        next->is_edge |= face.is_edge;
      else
        breaks.insert(next, face);
    }
  }
  return breaks;
}

std::vector<SlotLayout::Box> boxes_of(const std::vector<Block>& blocks, const SlotLayout& layout,
                                      double slack) {
  std::map<Triple, Material> fills;
  for (const Block& block : blocks) {
    const auto plane = [&](int axis, int side) -> int {
      const std::vector<Break>& breaks = layout.breaks[axis];
      const double position = block.faces[axis][side].position - slack;
      return std::ranges::lower_bound(breaks.begin(), breaks.end() - 1, position, {}, &Break::position) -
             breaks.begin();
    };
    for (int i = plane(along, 0); i < plane(along, 1); ++i)
      for (int j = plane(down, 0); j < plane(down, 1); ++j)
        for (int k = plane(across, 0); k < plane(across, 1); ++k) fills[{i, j, k}] = block.fill;
  }
  std::vector<SlotLayout::Box> boxes;
  for (const auto& [segments, fill] : fills)
    if (fill != layout.hosts[segments[down]]) boxes.push_back({segments, fill});
  return boxes;
}

}  // namespace

SurfacePoint SlotLayout::local(SurfacePoint point) const {
  return turned({point.x - centre.x, point.z - centre.z});
}

SurfacePoint SlotLayout::turned(SurfacePoint vector) const {
  return {vector.x * std::cos(angle) + vector.z * std::sin(angle),
          vector.z * std::cos(angle) - vector.x * std::sin(angle)};
}

std::vector<double> SlotLayout::positions(int axis) const {
  std::vector<double> result;
  for (const Break& plane : breaks[axis]) result.push_back(plane.position);
  return result;
}

bool SlotLayout::holds_boxes(int axis, int segment) const {
  return std::ranges::any_of(boxes, [&](const Box& box) { return box.segments[axis] == segment; });
}

double SlotLayout::top() const {
  double depth = infinity;
  for (const Box& box : boxes) depth = std::min(depth, breaks[down][box.segments[down]].position);
  return depth;
}

double SlotLayout::bottom() const {
  double depth = 0;
  for (const Box& box : boxes) depth = std::max(depth, breaks[down][box.segments[down] + 1].position);
  return depth;
}

double SlotLayout::thinnest_skin(const Frequency& frequency) const {
  double skin = infinity;
  for (const Box& box : boxes)
    skin = std::min({skin, box.fill.skin_depth(frequency.highest_hz),
                     hosts[box.segments[down]].skin_depth(frequency.highest_hz)});
  return skin;
}

bool SlotLayout::same_pattern(const SlotLayout& other) const {
  const auto size = [](const std::vector<Break>& axis) { return axis.size(); };
  return mirrored == other.mirrored && std::ranges::equal(breaks, other.breaks, {}, size, size) &&
         std::ranges::equal(boxes, other.boxes, {}, &Box::segments, &Box::segments);
}

SlotLayout lay_out_slots(const Problem& problem) {
  const Setup& setup = problem.setup;
  SlotLayout layout{.angle = problem.slots.front().angle, .smallest = infinity};
  for (const FilledSlot& slot : problem.slots) {
    if (!(slot.length > 0 && slot.width > 0 && slot.bottom > slot.top))
      throw InputError("a slot's length, width and depth must be above 0");
    if (slot.top < -1e-12 || slot.bottom > setup.specimen.wall_thickness() * (1 + 1e-9))
      throw InputError("a slot reaches outside the plate; deposits on a plate are not supported");
    layout.smallest =
        std::min({layout.smallest, std::max(slot.length, slot.width) / 2, slot.bottom - slot.top});
  }
  const double slack = coincident * layout.smallest;

  std::vector<Block> blocks = blocks_of(problem, layout);
  const auto [left, right] = extent_of(blocks, along);
  const auto [back, front] = extent_of(blocks, across);
  const Complex centre = Complex(left + right, back + front) / 2.0 * std::polar(1.0, layout.angle);
  layout.centre = {centre.real(), centre.imag()};
  blocks = blocks_of(problem, layout);

  const auto [top, bottom] = extent_of(blocks, down);
  const double far = far_wall_sizes * std::max({(right - left) / 2, (front - back) / 2, bottom});
  for (const Direction axis : {along, across}) {
    layout.mirrored[axis] = is_mirrored(blocks, axis, slack);
    layout.breaks[axis] = with_faces({{layout.mirrored[axis] ? 0 : -far}, {far}}, blocks, axis, slack);
  }
  for (const double depth : setup.specimen.interface_depths()) layout.breaks[down].push_back({depth, true});
  layout.breaks[down] = with_faces(layout.breaks[down], blocks, down, slack);
  const std::vector<double> depths = layout.positions(down);
  for (std::size_t i = 0; i + 1 < depths.size(); ++i)
    layout.hosts.push_back(setup.specimen.material_at((depths[i] + depths[i + 1]) / 2));
  layout.boxes = boxes_of(blocks, layout, slack);

  // The sound plate cannot carry a current's charges away from an insulator, so let that one leak a little.
  for (const SlotLayout::Box& box : layout.boxes) {
    Material& host = layout.hosts[box.segments[down]];
    if (host.conductivity == 0) host.conductivity = 1e-8 * box.fill.conductivity;
  }
  return layout;
}

}  // namespace foucault::plate
