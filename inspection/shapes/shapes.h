#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/inspection/problem/inspection.h"
#include "foucault/inspection/shapes/freedom.h"

namespace foucault {

struct BodySpec;
struct Shape;
class Site;

/// One defect or feature of one case, with its choices made.
struct BodyChoice {
  BodyChoice(const BodySpec& body, std::size_t variant, std::string key_path);

  const BodySpec& spec;
  const Shape& shape;
  std::string_view side;  ///< Empty if it is not anchored.
  std::string path;       ///< For messages.
  std::uint64_t seed = 0;
};

/// A body where it lies, with its place and size under the names that Case::numbers gives them.
struct PlacedBody {
  Body body;
  std::map<std::string, double> measures;
  Freedom freedom = Freedom::none;
};

/// A kind of body that a scenario can name. To add one, write a file like pit.cc and list it in shapes.cc.
struct Shape {
  enum class Use { defect, feature };
  enum class Extent { endless, finite, plate_feature };

  std::string_view name;
  std::string_view help;
  std::vector<std::string_view> needs;  ///< The keys that it must have.
  std::vector<std::string_view> takes;  ///< The others that it may have, beyond those of every body.
  /// Whatever does not fit is a KeyError.
  PlacedBody (*place)(const BodyChoice& choice, const Site& site) = nullptr;
  Extent extent = Extent::endless;
  std::vector<std::string_view> profiles;  ///< The first is the default.

  [[nodiscard]] bool is_3d() const { return extent != Extent::endless; }
};

const std::vector<Shape>& all_shapes();
std::vector<std::string_view> shape_names(Shape::Use use);
std::vector<std::string_view> profile_names();
const Shape& shape_named(std::string_view name);

}  // namespace foucault
