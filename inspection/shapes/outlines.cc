#include <algorithm>

#include "foucault/inspection/problem/polygon.h"
#include "foucault/inspection/shapes/outline_placement.h"
#include "foucault/inspection/shapes/random_outlines.h"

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

CrossSection random_outline(const BodySpec& body, const Values& values, std::uint64_t seed) {
  Random random(seed);
  const std::size_t corners =
      body.corners.empty() ? 4 + random.below(5) : body.corners[random.below(body.corners.size())];
  return stretched(random_polygon(corners, random), values(body.width), values(body.height));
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

void check_width(const BodyChoice& choice, const Site& site) {
  if (site.values(choice.spec.width) == 0)
    throw KeyError(choice.path + ".width_mm", "is 0; it must be above 0");
}

template <auto outline>
PlacedBody place_as(const BodyChoice& choice, const Site& site) {
  check_width(choice, site);
  return place_outline(outline(choice.spec, site.values, choice.seed), Anchor::middle, choice, site);
}

PlacedBody place_polygon(const BodyChoice& choice, const Site& site) {
  const CrossSection outline = polygon_outline(choice.spec, site.values, choice.seed);
  check_outline(outline, choice.path);
  return place_outline(outline, Anchor::own_origin, choice, site);
}

Freedom freedom_of(const BodyChoice& choice) {
  if (choice.side == "far") return Freedom::open_at_bottom;
  const Quantity& top = choice.spec.top;
  return choice.side == "near" || (top.min == 0 && top.max == 0) ? Freedom::open_at_top : Freedom::buried;
}

CrossSection random_wall_loss(Freedom freedom, Random& random) {
  constexpr std::size_t points = 21;  // some seven to a lobe
  CrossSection flaw;
  for (const double depth : random_profile(points, random))
    flaw.polygon.push_back(
        {static_cast<double>(flaw.polygon.size()), freedom == Freedom::open_at_top ? depth : -depth});
  return flaw;
}

PlacedBody place_free(const BodyChoice& choice, const Site& site) {
  check_width(choice, site);
  const Freedom freedom = freedom_of(choice);
  Random random(choice.seed);
  const CrossSection outline =
      freedom == Freedom::buried ? random_void(random) : random_wall_loss(freedom, random);
  PlacedBody placed =
      place_outline(stretched(outline, site.values(choice.spec.width), site.values(choice.spec.height)),
                    Anchor::middle, choice, site);
  placed.freedom = freedom;
  return placed;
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
      {"free",
       "Any outline that fills its bounding box: a buried void or, with `side`, wall loss. `invert` finds "
       "it, "
       "and `simulate` draws one for each specimen.",
       {"width_mm", "height_mm"},
       {},
       place_free},
  };
}

}  // namespace foucault
