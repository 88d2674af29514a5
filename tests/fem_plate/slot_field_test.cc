#include <algorithm>
#include <cmath>

#include "foucault/fem/plate/incident/sound_field.h"
#include "harness.h"
#include "plates.h"

using namespace foucault;
using namespace foucault::plate;
using namespace foucault::testing;

namespace {

const FieldSample& nearest_sample(const FieldMap& map, double x, double y, double z) {
  return *std::ranges::min_element(map.samples, {}, [&](const FieldSample& sample) {
    return std::hypot(sample.position[0] - x, sample.position[1] - y, sample.position[2] - z);
  });
}

}  // namespace

TEST_CASE("the drawn field is the one that sensors read by reciprocity") {
  PlateInspection inspection{team15_setup(), {slot_mm(10, 0.5, 0, 2)}};
  inspection.setup.specimen.layers = {{3 * mm, GENERATE(Material{3e7, 1}, Material{2e6, 50})}};
  inspection.defects[0].angle = 30 * degree;
  inspection.defects[0].x = 7 * mm;
  const FieldMap map = plate_method.make(1e-2)->fields(inspection, 900, 1 * mm, 2 * mm);
  REQUIRE(map.cell_kind == FieldMap::CellKind::hexahedron);
  CHECK(std::ranges::all_of(map.samples, [](const FieldSample& sample) {
    return std::isfinite(
        std::abs(sample.a[0] + sample.a[1] + sample.a[2] + sample.b[0] + sample.b[1] + sample.b[2]));
  }));

  const FieldSample& above = nearest_sample(map, 9 * mm, 2 * mm, 0);
  const auto [x, y, z] = above.position;
  inspection.setup.scan = {{1}, {2}};
  inspection.setup.probe.sensors = {{"point", 1e-7, 1e-7, {x - 1 * mm, y - 0.88 * mm, z - 2 * mm}}};
  const Response response = solved(inspection, 2e-3);
  const FieldSample sound =
      sound_field(inspection.setup, 900, {1 * mm, 2 * mm}, {{x, z}}, {{-y, -y}}).front();
  const double size =
      std::hypot(std::abs(response.delta[1]), std::abs(response.delta[2]), std::abs(response.delta[3]));
  for (int i = 0; i < 3; ++i) CHECK(std::abs(above.b[i] - sound.b[i] - response.delta[1 + i]) < 1e-2 * size);
}

TEST_CASE("current avoids a slot, and flux passes through its wall") {
  PlateInspection inspection{team15_setup(), {slot_mm(12.6, 0.28, 0, 5)}};
  inspection.setup.specimen.layers[0].material = GENERATE(Material{3e7, 1}, Material{1e6, 20});
  const FieldMap map = plate_method.make(1e-2)->fields(inspection, 900, 9 * mm, 3 * mm);
  const std::array<double, 3> wall = nearest_sample(map, 1 * mm, -2 * mm, 0.14 * mm).position;
  std::vector<FieldSample> sides;
  std::ranges::copy_if(map.samples, std::back_inserter(sides),
                       [&](const FieldSample& s) { return s.position == wall; });
  REQUIRE(sides.size() == 2);
  const FieldSample& inside = sides[0];
  const FieldSample& metal = sides[1];
  const double permeability = inspection.setup.specimen.layers[0].material.relative_permeability;
  const FieldSample sound =
      sound_field(inspection.setup, 900, {9 * mm, 3 * mm}, {{wall[0], wall[2]}}, {{-wall[1], -wall[1]}})
          .front();
  CHECK(inside.loss_density == 0);
  CHECK(std::abs(metal.a[2]) < 2e-2 * std::abs(sound.a[2]));
  CHECK(relative_gap(inside.b[2], metal.b[2]) < 2e-2);
  CHECK(relative_gap(permeability * inside.b[1], metal.b[1]) < 5e-2);
}
