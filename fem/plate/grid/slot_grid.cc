#include "foucault/fem/plate/grid/slot_grid.h"

#include <algorithm>

namespace foucault::plate {
namespace {

std::int64_t sort_key(const Unknown& unknown) {
  std::int64_t key = unknown.component;
  for (const Direction axis : {across, down, along}) key = key << 20 | unknown.functions[axis];
  return key;
}

}  // namespace

SlotGrid::SlotGrid(const SlotLayout& layout, const GridRecipe& recipe, std::array<bool, 3> odd)
    : layout_(&layout), odd_(odd) {
  for (const Direction axis : {along, down, across}) {
    // The far wall may be of either kind. One zero end and one free end leave no wave without a partner.
    const bool even = layout.mirrored[axis] && !odd[axis];
    const End start = axis == down ? End::shared : even ? End::free : End::zero;
    const End end = axis == down ? End::shared : even ? End::zero : End::free;
    axes_.emplace_back(layout.positions(axis), recipe[axis], start, end, layout.mirrored[axis]);
  }
  for (const SlotLayout::Box& box : layout.boxes) {
    for (const Unknown& function : box_functions(box)) {
      const auto is_hat = [&](int axis) {
        return piece(box, axis).mode_of(continuous, function.functions[axis]) < 0;
      };
      if (is_hat((function.component + 1) % 3) || is_hat((function.component + 2) % 3))
        unknowns_.push_back(on_axes(box, function));
    }
  }
  std::ranges::sort(unknowns_, {}, sort_key);
  unknowns_.erase(std::unique(unknowns_.begin(), unknowns_.end(),
                              [](const Unknown& a, const Unknown& b) { return sort_key(a) == sort_key(b); }),
                  unknowns_.end());
}

int SlotGrid::number(const Unknown& unknown) const {
  const auto found = std::ranges::lower_bound(unknowns_, sort_key(unknown), {}, sort_key);
  return found != unknowns_.end() && sort_key(*found) == sort_key(unknown) ? found - unknowns_.begin() : -1;
}

std::vector<Unknown> SlotGrid::box_functions(const SlotLayout::Box& box) const {
  std::vector<Unknown> functions;
  for (int component = 0; component < 3; ++component) {
    const auto count = [&](int axis) { return piece(box, axis).count(space_of(component, axis)); };
    for (int k = 0; k < count(across); ++k)
      for (int j = 0; j < count(down); ++j)
        for (int i = 0; i < count(along); ++i) functions.push_back({component, {i, j, k}});
  }
  return functions;
}

Unknown SlotGrid::on_axes(const SlotLayout::Box& box, Unknown function) const {
  for (int axis = 0; axis < 3; ++axis)
    function.functions[axis] += piece(box, axis).first[space_of(function.component, axis)];
  return function;
}

FunctionRange SlotGrid::used_range(int direction, Space space) const {
  int first = axes_[direction].count(space);
  int end = 0;
  for (const SlotLayout::Box& box : layout_->boxes) {
    const AxisPiece& used = piece(box, direction);
    first = std::min(first, used.first[space]);
    end = std::max(end, used.first[space] + used.count(space));
  }
  return {first, end - first};
}

std::vector<SlotGrid> symmetry_classes(const SlotLayout& layout, const GridRecipe& recipe) {
  std::vector<SlotGrid> grids;
  for (int odd_along = 0; odd_along <= layout.mirrored[along]; ++odd_along)
    for (int odd_across = 0; odd_across <= layout.mirrored[across]; ++odd_across)
      grids.emplace_back(layout, recipe, std::array{odd_along == 1, false, odd_across == 1});
  return grids;
}

}  // namespace foucault::plate
