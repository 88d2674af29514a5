#include "foucault/inspection/shapes/shapes.h"

#include <algorithm>

#include "foucault/inspection/reading/scenario_spec.h"

namespace foucault {

std::vector<Shape> outline_shapes();
Shape slot_shape(), pit_shape(), hole_shape(), edge_shape();

const std::vector<Shape>& all_shapes() {
  static const std::vector<Shape> shapes = [] {
    std::vector<Shape> list = outline_shapes();
    list.insert(list.end(), {slot_shape(), pit_shape(), hole_shape(), edge_shape()});
    return list;
  }();
  return shapes;
}

std::vector<std::string_view> shape_names(Shape::Use use) {
  std::vector<std::string_view> names;
  for (const Shape& shape : all_shapes())
    if (use == Shape::Use::feature || shape.extent != Shape::Extent::plate_feature)
      names.push_back(shape.name);
  return names;
}

std::vector<std::string_view> profile_names() {
  std::vector<std::string_view> names;
  for (const Shape& shape : all_shapes())
    names.insert(names.end(), shape.profiles.begin(), shape.profiles.end());
  return names;
}

const Shape& shape_named(std::string_view name) {
  return all_shapes().at(std::ranges::find(all_shapes(), name, &Shape::name) - all_shapes().begin());
}

BodyChoice::BodyChoice(const BodySpec& body, std::size_t variant, std::string key_path)
    : spec(body), shape(shape_named(body.shapes[variant % body.shapes.size()])), path(std::move(key_path)) {
  if (!body.sides.empty()) side = body.sides[variant / body.shapes.size() % body.sides.size()];
}

}  // namespace foucault
