#include <algorithm>
#include <cmath>

#include "foucault/inspection/problem/polygon.h"
#include "scenario_text.h"

namespace foucault::testing {
namespace {

BodyOf<CrossSection> flaw_of(const std::string& keys) {
  return bodies_as<CrossSection>(parsed(with_defect(keys)).draw(0).inspection.defects).at(0);
}

bool has_corners(const CrossSection& flaw, const std::vector<SectionPoint>& corners_mm) {
  return std::ranges::is_permutation(flaw.polygon, corners_mm, [](SectionPoint a, SectionPoint b) {
    const auto near = [&](double scale) {
      return std::hypot(a.x * scale - b.x, a.depth * scale - b.depth) < 1e-9;
    };
    return near(1e3) || near(1);
  });
}

}  // namespace

TEST_CASE("named shapes fill their bounding box") {
  const std::string box = ", x_mm = 5, top_mm = 2, width_mm = 6, height_mm = 4";
  CHECK(has_corners(flaw_of("shape = 'rectangle'" + box), {{2, 2}, {8, 2}, {8, 6}, {2, 6}}));
  CHECK(has_corners(flaw_of("shape = 'rectangle', angle_deg = 90" + box), {{3, 2}, {7, 2}, {7, 8}, {3, 8}}));
  CHECK(has_corners(flaw_of("shape = 'isosceles-triangle'" + box), {{5, 2}, {8, 6}, {2, 6}}));
  CHECK(has_corners(flaw_of("shape = 'right-triangle'" + box), {{2, 2}, {8, 6}, {2, 6}}));
  CHECK(has_corners(flaw_of("shape = 'right-triangle', mirrored = true" + box), {{8, 2}, {8, 6}, {2, 6}}));
  for (const char* shape : {"'ellipse'", "'random-polygon'"}) {
    const SectionBox found = bounding_box(flaw_of(std::string("shape = ") + shape + box));
    CHECK(found.left == Approx(2e-3));
    CHECK(found.right == Approx(8e-3));
    CHECK(found.top == Approx(2e-3));
    CHECK(found.bottom == Approx(6e-3));
  }
  const CrossSection turned = flaw_of("shape = 'ellipse', angle_deg = 30" + box);
  CHECK(bounding_box(turned).top == Approx(2e-3));
  CHECK(contains(turned, {7.5e-3, 5.7e-3}));
  CHECK(!contains(turned, {2.5e-3, 5.7e-3}));
}

TEST_CASE("a tilted crack keeps its mouth on its wall, its length and its width") {
  for (const std::string side : {"near", "far"}) {
    const CrossSection crack =
        flaw_of("shape = 'rectangle', width_mm = 0.1, height_mm = 4, angle_deg = 60, side = '" + side + "'");
    CHECK(std::ranges::count(crack.polygon, side == "near" ? 0 : 10e-3, &SectionPoint::depth) == 2);
    CHECK(bounding_box(crack).height() == Approx(2e-3));
    CHECK(crack.polygon[1].x - crack.polygon[0].x == Approx(0.2e-3));
    CHECK(crack.polygon[3].x < crack.polygon[0].x);
  }
}

TEST_CASE("drawn voids are simple and inside the layers, to the last digit") {
  const std::string setup =
      replaced(planar_text, "thickness_mm = 10", "thickness_mm = {min = 7.3, max = 9.1}");
  const Scenario scenario = parsed(with_defect("shape = ['rectangle', 'circle', 'ellipse', 'right-triangle', "
                                               "'random-polygon'], side = ['near', 'far'], "
                                               "width_mm = {min = 0.01, max = 5}, height_mm = {min = 0.01, "
                                               "max = 5}, angle_deg = {min = -70, max = 70}",
                                               setup) +
                                   "count = 3000");
  for (std::size_t i = 0; i < scenario.case_count(); ++i) {
    const Inspection inspection = scenario.draw(i).inspection;
    const SectionBox box = bounding_box(inspection.defects[0]);
    const double wall = inspection.setup.specimen.wall_thickness();
    REQUIRE((box.top >= 0 && box.bottom <= wall));
    REQUIRE((i % 10 < 5 ? box.top : wall - box.bottom) < 1e-15);
    REQUIRE(!crossing_edges(std::get<CrossSection>(inspection.defects[0].shape).polygon));
  }
}

TEST_CASE("inclusions may lie outside the layers") {
  const std::string deposit =
      "shape = 'rectangle', width_mm = 2, height_mm = 0.5, relative_permeability = 5, top_mm = ";
  CHECK(bounding_box(flaw_of(deposit + "-0.5")).bottom == 0);
  CHECK((flaw_of(deposit + "12").material == Material{0, 5}));
}

TEST_CASE("slots open on the side that is asked for") {
  const auto slot = [](const std::string& keys) {
    const std::string plate = replaced(planar_text, "planar", "plate");
    return parsed(with_defect("shape = 'slot', length_mm = 8, width_mm = 0.2, depth_mm = 3" + keys, plate))
        .draw(0);
  };
  CHECK(bounding_box(slot("").inspection.defects[0]).top == 0);
  const Case far = slot(", side = 'far', profile = 'semi-elliptical', x_mm = 2, z_mm = 1, angle_deg = 90");
  const auto& found = std::get<Slot>(far.inspection.defects[0].shape);
  CHECK((found.opens_far && found.bottom == 10e-3 && found.profile == Slot::Profile::semi_elliptical));
  CHECK((found.x == 2e-3 && found.z == 1e-3 && found.angle == Approx(pi / 2)));
  CHECK(far.numbers.at("depth_mm") == 3);
  CHECK(far.numbers.at("top_mm") == 7);
}

TEST_CASE("An open defect's depth is its reach into the wall, and a buried one has none") {
  const auto depth_with = [](const std::string& place) {
    auto numbers =
        parsed(with_defect("shape = 'rectangle', width_mm = 1, height_mm = 2, " + place)).draw(0).numbers;
    return numbers.contains("depth_mm") ? std::optional(numbers["depth_mm"]) : std::nullopt;
  };
  CHECK(depth_with("side = 'near'") == 2);
  CHECK(depth_with("side = 'far'") == 2);
  CHECK_FALSE(depth_with("top_mm = 3"));
  CHECK(depth_with("top_mm = 0") == 2);
}

TEST_CASE("A defect stays on a face of an inner layer, whatever sizes are drawn") {
  const std::string joint = replaced(planar_text, "[probe]", R"([[layer]]
thickness_mm = { min = 0.1, max = 0.3 }
conductivity_s_per_m = 0
[[layer]]
thickness_mm = 4
conductivity_s_per_m = 1e7
[probe])");
  const std::string loss = "shape = 'rectangle', width_mm = 5, height_mm = { min = 0.1, max = 2 }, ";
  const Scenario top_sheet = parsed(with_defect(loss + "layer = 0, side = 'far'", joint) + "count = 9");
  const Scenario second_sheet = parsed(with_defect(loss + "layer = 2, side = 'near'", joint) + "count = 9");
  for (std::size_t i = 0; i < 9; ++i) {
    CHECK(bounding_box(top_sheet.draw(i).inspection.defects[0]).bottom == 10e-3);
    const Case drawn = second_sheet.draw(i);
    CHECK(bounding_box(drawn.inspection.defects[0]).top ==
          drawn.inspection.setup.specimen.interface_depths()[2]);
    CHECK(drawn.numbers.at("depth_mm") == drawn.numbers.at("defects.0.height_mm"));
  }
  CHECK(mentions(failure_of([&] { parsed(with_defect(loss + "layer = 3, side = 'far'", joint)); }),
                 "there are 3 layers"));
  CHECK(mentions(failure_of([&] { parsed(with_defect(loss + "layer = 1, top_mm = 1", joint)); }),
                 "needs a 'side'"));
}

}  // namespace foucault::testing
