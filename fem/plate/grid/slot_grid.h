#pragma once

#include <array>
#include <vector>

#include "foucault/fem/plate/grid/axis.h"
#include "foucault/fem/plate/grid/slot_layout.h"

namespace foucault::plate {

using GridRecipe = std::array<std::vector<SegmentRecipe>, 3>;

inline Space space_of(int component, int axis) { return component == axis ? discontinuous : continuous; }

/// A shape function: a component, and its factor on each axis.
struct Unknown {
  int component;
  Triple functions;
};

/// Consecutive functions of an axis.
struct FunctionRange {
  int first;
  int count;
};

/// The axes of one symmetry class, and the shape functions on the faces of the slots' boxes.
class SlotGrid {
 public:
  /// On a mirrored axis, `odd` chooses whether the continuous factors change sign.
  SlotGrid(const SlotLayout& layout, const GridRecipe& recipe, std::array<bool, 3> odd);

  [[nodiscard]] const SlotLayout& layout() const { return *layout_; }
  [[nodiscard]] const Axis& axis(int direction) const { return axes_[direction]; }
  /// What a factor is multiplied by at its mirror image.
  [[nodiscard]] int mirror_sign(int direction, Space space) const {
    return odd_[direction] == (space == continuous) ? -1 : 1;
  }
  [[nodiscard]] const AxisPiece& piece(const SlotLayout::Box& box, int direction) const {
    return axes_[direction].pieces()[box.segments[direction]];
  }

  /// Sorted by component, then across, down and along.
  [[nodiscard]] const std::vector<Unknown>& unknowns() const { return unknowns_; }
  /// A shape function's place among them, or -1.
  [[nodiscard]] int number(const Unknown& unknown) const;

  /// All of a box's shape functions, in the order of unknowns(), with factors counted within the box.
  [[nodiscard]] std::vector<Unknown> box_functions(const SlotLayout::Box& box) const;
  /// The same function with its factors counted along the whole axes.
  [[nodiscard]] Unknown on_axes(const SlotLayout::Box& box, Unknown function) const;

  /// The factors that the boxes use on an axis.
  [[nodiscard]] FunctionRange used_range(int direction, Space space) const;

 private:
  const SlotLayout* layout_;
  std::array<bool, 3> odd_;
  std::vector<Axis> axes_;
  std::vector<Unknown> unknowns_;
};

/// One grid for each symmetry class: one, two or four.
std::vector<SlotGrid> symmetry_classes(const SlotLayout& layout, const GridRecipe& recipe);

}  // namespace foucault::plate
