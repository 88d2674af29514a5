#include "foucault/inspection/keys/materials.h"
#include "foucault/support/random.h"
#include "scenario_text.h"

namespace foucault::testing {
namespace {

std::string scaled_probe(const std::string& parameters) {
  std::string text = replaced(planar_text, "inner_radius_mm = 2", "inner_radius_mm = \"r\"");
  return replaced(text, "outer_radius_mm = 4", "outer_radius_mm = \"2 * r\"") + "[parameters]\n" +
         parameters + '\n';
}

Scenario with_metal(const std::string& keys) {
  return parsed(replaced(planar_text, "conductivity_s_per_m = 1e7", keys));
}

Material metal_of(const Scenario& scenario, std::size_t index = 0) {
  return scenario.draw(index).inspection.setup.specimen.layers[0].material;
}

TEST_CASE("a parameter scales a probe as one number") {
  const Scenario scenario = parsed(scaled_probe("r = [2, 4, 6]"));
  REQUIRE(scenario.case_count() == 3);
  for (std::size_t i = 0; i < 3; ++i) {
    const Case drawn = scenario.draw(i);
    CHECK(drawn.numbers.at("parameters.r") == 2.0 * (i + 1));
    CHECK(drawn.numbers.at("probe.coil.0.outer_radius_mm") == 4.0 * (i + 1));
    CHECK(drawn.inspection.setup.probe.coils[0].outer_radius == Approx(4e-3 * (i + 1)));
  }
  const Scenario again = parsed(scenario.resolved());
  CHECK(again.fingerprint() == scenario.fingerprint());
  CHECK(again.draw(2).inspection == scenario.draw(2).inspection);
}

TEST_CASE("parameters may use each other, and multiply only the cases that use them") {
  Random random(3);
  for (int trial = 0; trial < 10; ++trial) {
    const double share = random.uniform(0.1, 0.9);
    const Scenario scenario = parsed(
        scaled_probe(fmt::format(
            "r = \"z / 2\"\nz = {{ min = 2, max = 6 }}\na = \"sqrt(d) * r * {}\"\nd = [1, 4]", share)) +
        "[[case]]\ncount = 3\n[[case]]\ndefects = [{ shape = 'rectangle', top_mm = 0, width_mm = 1, "
        "height_mm = 'a' }]");
    REQUIRE(scenario.case_count() == 5);
    const auto numbers = scenario.draw(4).numbers;
    CHECK(numbers.at("height_mm") == Approx(share * numbers.at("parameters.z")));
    CHECK(!scenario.draw(0).numbers.contains("parameters.d"));
  }
}

TEST_CASE("a fixed expression stands for any number") {
  const Scenario scenario =
      parsed(scaled_probe("r = 3") + "[scan]\nx_mm = { from = '-2 * r', to = '2 * r', step = 'r' }");
  CHECK(scenario.setup().scan.x_mm == std::vector<double>{-6, -3, 0, 3, 6});
}

TEST_CASE("a faulty expression is refused with its line and cause") {
  CHECK(mentions(failure_of([&] { parsed(scaled_probe("rr = 2")); }), "did you mean 'rr'"));
  CHECK(mentions(failure_of([&] { parsed(scaled_probe("r = 'q'\nq = '2 * r'")); }), "depends on itself"));
  CHECK(mentions(failure_of([&] { parsed(scaled_probe("r = [-1, 2]")); }), "gives -1 at r = -1"));
  CHECK(mentions(failure_of([&] { parsed(scaled_probe("r = '2 *'")); }), "s.toml:16:"));
  CHECK(mentions(failure_of([&] { parsed(scaled_probe("r = '2,5'")); }), "decimals with a point"));
  CHECK(mentions(failure_of([&] { parsed(scaled_probe("r = '1 / 0'")); }), "a finite number"));
  CHECK(mentions(failure_of([&] { parsed(scaled_probe("r = 2\npi = 3")); }), "has 'pi'"));
  CHECK(mentions(failure_of([&] { parsed(scaled_probe("r = [1, 2]") + "[scan]\nx_mm = 'r'"); }),
                 "same in all cases"));
  CHECK(mentions(failure_of([&] { parsed(replaced(scaled_probe("r = [1, 5]"), "2 * r", "2 * 2")); }),
                 "with r = 5"));
}

TEST_CASE("a material is given by its name or in per cent IACS") {
  for (const char* name : {"6061-T6", "Al 6061-T6", "aluminum 6061 t6"})
    CHECK(metal_of(with_metal(fmt::format("material = '{}'", name))).conductivity == Approx(24.36e6));
  CHECK(metal_of(with_metal("material = 'copper'")).conductivity == Approx(58e6));
  CHECK(metal_of(with_metal("material = 'A106'")).relative_permeability == 141);
  CHECK(metal_of(with_metal("material = 'A106'\nrelative_permeability = 80")).relative_permeability == 80);
  for (const Alloy& alloy : all_alloys()) CHECK(&alloy_named(alloy.name, "") == &alloy);

  const Scenario swept = parsed(with_metal("conductivity_iacs = [29.3, 42]").resolved());
  CHECK(swept.draw(0).numbers.at("layer.0.conductivity_iacs") == 29.3);
  CHECK(metal_of(swept, 1).conductivity == Approx(24.36e6));

  CHECK(mentions(failure_of([&] { with_metal("material = '6061'"); }), "'Al 6061-T6', 'Al 6061-O'"));
  CHECK(mentions(failure_of([&] { with_metal("material = 'steel'"); }), "say which"));
  CHECK(mentions(failure_of([&] { with_metal("material = 'Inconel 690'"); }), "not in the table"));
  CHECK(mentions(failure_of([&] { with_metal("material = 'nickel'"); }), "magnetic"));
  CHECK(mentions(
      failure_of([&] { with_metal("material = 'zinc'\nconductivity_iacs = 3\nrelative_permeability = 1"); }),
      "no effect"));
  CHECK(mentions(failure_of([&] { with_metal("conductivity_iacs = 3\nconductivity_s_per_m = 1e6"); }),
                 "give it once"));
}

}  // namespace
}  // namespace foucault::testing
