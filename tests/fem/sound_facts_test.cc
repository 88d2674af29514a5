#include "foucault/fem/sound_facts.h"

#include "harness.h"

namespace foucault::testing {
namespace {

const Material aluminium{.conductivity = 2e7};

Setup coil_over(Geometry geometry) {
  return {.specimen = {.geometry = geometry,
                       .tube_inner_radius = geometry == Geometry::tube ? 3e-3 : 0,
                       .layers = {{1e-3, aluminium}, {1e-3, aluminium}, {1e-4}, {3e-3, aluminium}}},
          .probe = {.lift_off = 5e-4, .coils = {{"coil", 1e-3, 2.5e-3, 2e-3, 100, 0.01}}},
          .drive = {{1e3, 5e4}}};
}

}  // namespace

TEST_CASE("The lift-off slope foretells the reading at a wider gap") {
  const Geometry geometry = GENERATE(Geometry::planar, Geometry::tube, Geometry::plate);
  const auto reading_at = [&](double extra_gap) {
    Setup setup = coil_over(geometry);
    (geometry == Geometry::tube ? setup.specimen.tube_inner_radius : setup.probe.lift_off) += extra_gap;
    return make_solver(1e-3)->solve({setup}).base;
  };
  const std::vector<Complex> slopes = LiftOffSlopes().of(coil_over(geometry));
  const std::vector<Complex> near = reading_at(-2e-5);
  const std::vector<Complex> far = reading_at(2e-5);
  REQUIRE(slopes.size() == 2);
  for (std::size_t i = 0; i < slopes.size(); ++i)
    CHECK(std::abs((far[i] - near[i]) / 0.04 / slopes[i] - 1.0) < 3e-3);
}

TEST_CASE("A defect's wall is its layer and the metal that touches it") {
  const auto wall_of_slot = [](double top, double bottom) {
    return wall_mm({coil_over(Geometry::plate),
                    {{Slot{.length = 5e-3, .width = 1e-4, .top = top, .bottom = bottom}}}})
        .value_or(0);
  };
  CHECK(wall_of_slot(0, 5e-4) == Approx(2));
  CHECK(wall_of_slot(1.5e-3, 2e-3) == Approx(2));
  CHECK(wall_of_slot(2.1e-3, 3e-3) == Approx(3));
  CHECK(wall_of_slot(0, 3e-3) == Approx(5.1));
  CHECK_FALSE(wall_mm({coil_over(Geometry::plate)}));
}

}  // namespace foucault::testing
