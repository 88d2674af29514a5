#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "foucault/inspection/problem/inspection.h"

namespace foucault {

struct DefectSpec;
struct Values;

/// A kind of defect that a scenario can name. To add one, add a row to the table in shapes.cc.
struct Shape {
  std::string_view name;
  std::string_view help;
  std::vector<std::string_view> needs;  ///< The keys that it must have.
  std::vector<std::string_view> takes;  ///< The others that it may have, beyond those of every defect.
  /// Its outline in millimetres, not yet mirrored, turned or placed. Null for a slot, which is 3D.
  CrossSection (*outline)(const DefectSpec& defect, const Values& values, std::uint64_t seed) = nullptr;
  bool is_random = false;  ///< Its outline depends on the seed.
};

const std::vector<Shape>& all_shapes();
std::vector<std::string_view> shape_names();
const Shape& shape_named(std::string_view name);

}  // namespace foucault
