#include <algorithm>

#include "foucault/inspection/problem/polygon.h"
#include "foucault/inspection/shapes/outline_placement.h"
#include "foucault/support/random.h"

// The 2D shapes. Each outline is in millimetres, not yet mirrored, turned or placed.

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

CrossSection rectangle_outline(const BodySpec& body, const Values& values, std::uint64_t /*seed*/) {
  return stretched(unit_square, values(body.width), values(body.height));
}

CrossSection square_outline(const BodySpec& body, const Values& values, std::uint64_t /*seed*/) {
  return stretched(unit_square, values(body.width), values(body.width));
}

CrossSection isosceles_outline(const BodySpec& body, const Values& values, std::uint64_t /*seed*/) {
  return stretched({{{0.5, 0}, {1, 1}, {0, 1}}}, values(body.width), values(body.height));
}

CrossSection right_triangle_outline(const BodySpec& body, const Values& values, std::uint64_t /*seed*/) {
  return stretched({{{0, 0}, {1, 1}, {0, 1}}}, values(body.width), values(body.height));
}

CrossSection ellipse_outline(const BodySpec& body, const Values& values, std::uint64_t /*seed*/) {
  return {.ellipse = Ellipse{{}, values(body.width) / 2, values(body.height) / 2}};
}

CrossSection circle_outline(const BodySpec& body, const Values& values, std::uint64_t /*seed*/) {
  return {.ellipse = Ellipse{{}, values(body.width) / 2, values(body.width) / 2}};
}

CrossSection polygon_outline(const BodySpec& body, const Values& values, std::uint64_t /*seed*/) {
  CrossSection flaw;
  for (const auto& [x, depth] : body.vertices) flaw.polygon.push_back({values(x), values(depth)});
  // Drawing programs repeat the first vertex to close an outline.
  flaw.polygon.erase(std::unique(flaw.polygon.begin(), flaw.polygon.end()), flaw.polygon.end());
  if (flaw.polygon.size() > 1 && flaw.polygon.front() == flaw.polygon.back()) flaw.polygon.pop_back();
  return flaw;
}

/// One corner in each sector round a point, which makes it simple by construction.
CrossSection random_outline(const BodySpec& body, const Values& values, std::uint64_t seed) {
  Random random(seed);
  const std::size_t corners =
      body.corners.empty() ? 4 + random.below(5) : body.corners[random.below(body.corners.size())];
  const double start = random.uniform(0, 2 * pi);
  CrossSection flaw;
  for (std::size_t i = 0; i < corners; ++i) {
    const double angle = start + 2 * pi * (i + random.uniform(-0.3, 0.3)) / corners;
    const double radius = random.uniform(0.55, 1);
    flaw.polygon.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return stretched(flaw, values(body.width), values(body.height));
}

void check_outline(const CrossSection& outline, const std::string& path) {
  if (outline.polygon.size() < 3)
    throw KeyError(path + ".vertices_mm", "has {} distinct vertices; a polygon needs at least 3",
                   outline.polygon.size());
  if (const auto edges = crossing_edges(outline.polygon)) {
    const SectionPoint first = outline.polygon[edges->first];
    const SectionPoint second = outline.polygon[edges->second];
    throw KeyError(path + ".vertices_mm",
                   "crosses or touches itself at the edges from [{:g}, {:g}] and from [{:g}, {:g}]; list the "
                   "vertices in order round an outline with some area",
                   first.x, first.depth, second.x, second.depth);
  }
}

template <auto outline>
PlacedBody place_as(const BodyChoice& choice, const Site& site) {
  if (site.values(choice.spec.width) == 0)
    throw KeyError(choice.path + ".width_mm", "is 0; it must be above 0");
  return place_outline(outline(choice.spec, site.values, choice.seed), Anchor::middle, choice, site);
}

PlacedBody place_polygon(const BodyChoice& choice, const Site& site) {
  const CrossSection outline = polygon_outline(choice.spec, site.values, choice.seed);
  check_outline(outline, choice.path);
  return place_outline(outline, Anchor::own_origin, choice, site);
}

}  // namespace

std::vector<Shape> outline_shapes() {
  return {
      {"rectangle",
       "A notch, a groove or, when narrow, a crack.",
       {"width_mm", "height_mm"},
       {"angle_deg", "mirrored"},
       place_as<rectangle_outline>},
      {"square",
       "A rectangle as high as it is wide.",
       {"width_mm"},
       {"angle_deg", "mirrored"},
       place_as<square_outline>},
      {"ellipse",
       "A true ellipse, not a polygon.",
       {"width_mm", "height_mm"},
       {"angle_deg", "mirrored"},
       place_as<ellipse_outline>},
      {"circle",
       "Its width is its diameter.",
       {"width_mm"},
       {"angle_deg", "mirrored"},
       place_as<circle_outline>},
      {"isosceles-triangle",
       "It points at the inspected surface.",
       {"width_mm", "height_mm"},
       {"angle_deg", "mirrored"},
       place_as<isosceles_outline>},
      {"right-triangle",
       "It points at the inspected surface, its upright side on the left.",
       {"width_mm", "height_mm"},
       {"angle_deg", "mirrored"},
       place_as<right_triangle_outline>},
      {"random-polygon",
       "A new outline for each specimen, filling its bounding box.",
       {"width_mm", "height_mm"},
       {"corners", "mirrored"},
       place_as<random_outline>},
      {"polygon",
       "Any outline that does not cross itself.",
       {"vertices_mm"},
       {"angle_deg", "mirrored"},
       place_polygon},
  };
}

}  // namespace foucault
