#include "foucault/inspection/shapes/shapes.h"

#include <algorithm>

#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/support/random.h"

namespace foucault {
namespace {

/// The polygon stretched to fill a box of that size.
CrossSection stretched(CrossSection flaw, double width, double height) {
  const SectionBox box = bounding_box(flaw);
  for (auto& [x, depth] : flaw.polygon) {
    x = ((x - box.left) / box.width() - 0.5) * width;
    depth = (depth - box.top) / box.height() * height;
  }
  return flaw;
}

const CrossSection unit_square{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};

CrossSection rectangle_outline(const DefectSpec& defect, const Values& values, std::uint64_t /*seed*/) {
  return stretched(unit_square, values(defect.width), values(defect.height));
}

CrossSection square_outline(const DefectSpec& defect, const Values& values, std::uint64_t /*seed*/) {
  return stretched(unit_square, values(defect.width), values(defect.width));
}

CrossSection isosceles_outline(const DefectSpec& defect, const Values& values, std::uint64_t /*seed*/) {
  return stretched({{{0.5, 0}, {1, 1}, {0, 1}}}, values(defect.width), values(defect.height));
}

CrossSection right_triangle_outline(const DefectSpec& defect, const Values& values, std::uint64_t /*seed*/) {
  return stretched({{{0, 0}, {1, 1}, {0, 1}}}, values(defect.width), values(defect.height));
}

CrossSection ellipse_outline(const DefectSpec& defect, const Values& values, std::uint64_t /*seed*/) {
  return {.ellipse = Ellipse{{}, values(defect.width) / 2, values(defect.height) / 2}};
}

CrossSection circle_outline(const DefectSpec& defect, const Values& values, std::uint64_t /*seed*/) {
  return {.ellipse = Ellipse{{}, values(defect.width) / 2, values(defect.width) / 2}};
}

CrossSection polygon_outline(const DefectSpec& defect, const Values& values, std::uint64_t /*seed*/) {
  CrossSection flaw;
  for (const auto& [x, depth] : defect.vertices) flaw.polygon.push_back({values(x), values(depth)});
  // Drawing programs repeat the first vertex to close an outline.
  flaw.polygon.erase(std::unique(flaw.polygon.begin(), flaw.polygon.end()), flaw.polygon.end());
  if (flaw.polygon.size() > 1 && flaw.polygon.front() == flaw.polygon.back()) flaw.polygon.pop_back();
  return flaw;
}

/// One corner in each sector round a point, which makes it simple by construction.
CrossSection random_outline(const DefectSpec& defect, const Values& values, std::uint64_t seed) {
  Random random(seed);
  const std::size_t corners =
      defect.corners.empty() ? 4 + random.below(5) : defect.corners[random.below(defect.corners.size())];
  const double start = random.uniform(0, 2 * pi);
  CrossSection flaw;
  for (std::size_t i = 0; i < corners; ++i) {
    const double angle = start + 2 * pi * (i + random.uniform(-0.3, 0.3)) / corners;
    const double radius = random.uniform(0.55, 1);
    flaw.polygon.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return stretched(flaw, values(defect.width), values(defect.height));
}

}  // namespace

const std::vector<Shape>& all_shapes() {
  static const std::vector<Shape> shapes{
      {"rectangle",
       "A notch, a groove or, when narrow, a crack.",
       {"width_mm", "height_mm"},
       {"angle_deg", "mirrored"},
       rectangle_outline},
      {"square",
       "A rectangle as high as it is wide.",
       {"width_mm"},
       {"angle_deg", "mirrored"},
       square_outline},
      {"ellipse",
       "A true ellipse, not a polygon.",
       {"width_mm", "height_mm"},
       {"angle_deg", "mirrored"},
       ellipse_outline},
      {"circle", "Its width is its diameter.", {"width_mm"}, {"angle_deg", "mirrored"}, circle_outline},
      {"isosceles-triangle",
       "It points at the inspected surface.",
       {"width_mm", "height_mm"},
       {"angle_deg", "mirrored"},
       isosceles_outline},
      {"right-triangle",
       "It points at the inspected surface, its upright side on the left.",
       {"width_mm", "height_mm"},
       {"angle_deg", "mirrored"},
       right_triangle_outline},
      {"random-polygon",
       "A new outline for each specimen, filling its bounding box.",
       {"width_mm", "height_mm"},
       {"corners", "mirrored"},
       random_outline,
       true},
      {"polygon",
       "Any outline that does not cross itself.",
       {"vertices_mm"},
       {"angle_deg", "mirrored"},
       polygon_outline},
      {"slot",
       "A notch or crack of finite length in a `plate`.",
       {"length_mm", "width_mm", "depth_mm"},
       {"angle_deg", "z_mm", "profile"}},
  };
  return shapes;
}

std::vector<std::string_view> shape_names() {
  std::vector<std::string_view> names;
  for (const Shape& shape : all_shapes()) names.push_back(shape.name);
  return names;
}

const Shape& shape_named(std::string_view name) {
  return all_shapes().at(std::ranges::find(all_shapes(), name, &Shape::name) - all_shapes().begin());
}

}  // namespace foucault
