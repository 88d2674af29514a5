#include <algorithm>
#include <set>

#include "scenario_text.h"

namespace foucault::testing {
namespace {

const std::string drawn_circle =
    "shape = 'circle', x_mm = {min = 0, max = 16}, top_mm = 1, width_mm = {min = 1, max = 9}";

}  // namespace

TEST_CASE("256 draws put one point in each cell of a 16 by 16 grid") {
  const Scenario scenario = parsed(with_defect(drawn_circle) + "count = 256");
  std::set<std::pair<int, int>> cells;
  for (std::size_t i = 0; i < 256; ++i) {
    const Case drawn = scenario.draw(i);
    cells.emplace(drawn.numbers.at("defects.0.x_mm"), (drawn.numbers.at("defects.0.width_mm") - 1) * 2);
    REQUIRE(drawn.numbers.at("width_mm") == drawn.numbers.at("defects.0.width_mm"));
  }
  CHECK(cells.size() == 256);
}

TEST_CASE("a case depends on the seed, and not on the count or on other tables") {
  const auto third = [](const std::string& before, const std::string& count) {
    const Scenario scenario = parsed(with_defect(drawn_circle, before) + "name = 'a'\ncount = " + count);
    return scenario.draw(scenario.find_case("a-3")).numbers;
  };
  CHECK(third(planar_text, "5") == third(planar_text + "[[case]]\ncount = 7\n", "500"));
  CHECK(third(planar_text, "5") != third("seed = 2\n" + planar_text, "5"));
}

TEST_CASE("grids multiply, with the position varying fastest") {
  const Scenario scenario = parsed(with_defect(
      "shape = ['circle', 'square'], x_mm = {from = 0, to = 2, step = 1}, top_mm = [1, 2], width_mm = 3"));
  REQUIRE(scenario.case_count() == 12);
  std::set<std::tuple<std::string, double, double>> seen;
  for (std::size_t i = 0; i < 12; ++i) {
    const Case drawn = scenario.draw(i);
    seen.emplace(drawn.label, drawn.numbers.at("x_mm"), drawn.numbers.at("top_mm"));
    CHECK((drawn.centred == scenario.draw(i / 3 * 3).centred));
  }
  CHECK(seen.size() == 12);
}

TEST_CASE("copies of a specimen differ in position alone and share a group") {
  const Scenario scenario =
      parsed(with_defect(replaced(drawn_circle, "'circle'", "'random-polygon', height_mm = 3")) +
             "count = 3\ncopies = 4");
  REQUIRE(scenario.case_count() == 12);
  std::set<int> quarters;
  for (std::size_t i = 4; i < 8; ++i) {
    CHECK((scenario.draw(i).centred == scenario.draw(4).centred));
    CHECK(scenario.draw(i).group == "case-1-specimen-2");
    quarters.insert(static_cast<int>(scenario.draw(i).numbers.at("x_mm") / 4));
  }
  CHECK(quarters.size() == 4);
  CHECK((scenario.draw(8).centred != scenario.draw(7).centred));
}

TEST_CASE("a case is realised from values of its ranges") {
  const std::string setup = replaced(planar_text, "= 1e7", "= {min = 1e5, max = 1e7, log = true}");
  const Scenario sound = parsed(setup);
  CHECK((sound.case_count() == 1 && sound.draw(0).label == "sound"));
  CHECK(sound.setup().specimen.layers[0].material.conductivity == Approx(1e6));

  const Scenario scenario = parsed(with_defect(drawn_circle, setup));
  CHECK(scenario.families()[0].ranges[0].key == "layer.0.conductivity_s_per_m");
  CHECK(scenario.families()[0].ranges[2].key == "defects.0.width_mm");
  const Inspection inspection = scenario.realise(0, std::vector{2e6, 3.0, 4.0}).inspection;
  CHECK(inspection.setup.specimen.layers[0].material.conductivity == 2e6);
  CHECK(bounding_box(inspection.defects[0]).right == Approx(5e-3));
  CHECK(mentions(failure_of([&] {
                   static_cast<void>(scenario.realise(0, std::vector{2e6, 3.0, 9.5}));
                 }),
                 "outside the metal"));
}

}  // namespace foucault::testing
