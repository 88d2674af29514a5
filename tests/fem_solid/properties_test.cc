#include <functional>

#include "foucault/fem/plate/incident/sound_field.h"
#include "foucault/support/random.h"
#include "solids.h"

using namespace foucault;
using namespace foucault::testing;

TEST_CASE("a notch reads the same anywhere round a tube, and across the mesh's seam as in a mirrored half") {
  Slot notch{.length = 3 * mm, .width = 0.3 * mm, .top = 0.5 * mm, .bottom = 1.2 * mm, .opens_far = true};
  const Response mirrored = in_3d({small_tube(), {{notch}}});
  notch.z = Random(7).uniform(-50, 50) * mm;
  notch.angle = 1e-4;
  const Response whole = in_3d({small_tube(), {{notch}}});
  CHECK(whole.unknowns > mirrored.unknowns);
  CHECK(scan_error(small_tube(), whole.delta, mirrored) < 1e-2);
}

TEST_CASE("a reading does not depend on the other positions of its scan") {
  const Body pit{Pit{.radius = 0.8 * mm,
                     .top = 0.8 * mm,
                     .bottom = 1.2 * mm,
                     .profile = Pit::Profile::spherical,
                     .opens_far = true}};
  Setup setup = small_tube();
  setup.scan.x_mm = {0, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5};
  const Response scanned = in_3d({setup, {pit}});
  for (const std::size_t i : {0, 4, 8}) {
    Setup alone = setup;
    alone.scan.x_mm = {setup.scan.x_mm[i]};
    CHECK(std::abs(in_3d({alone, {pit}}).delta[0] - scanned.delta[i]) < 3e-3 * std::abs(scanned.delta[0]));
  }
}

TEST_CASE("a long scan does not miss a small pit") {
  const Body pit{Pit{.radius = mm, .bottom = 3 * mm}};
  const Response near = in_3d({small_plate(), {pit}});
  Setup setup = small_plate();
  for (int i = 0; i < 20'000; ++i) setup.scan.x_mm.push_back(50 + i);
  const Response whole = in_3d({setup, {pit}});
  CHECK(scan_error(small_plate(), std::span(whole.delta).first(3), near) < 3e-3);
}

TEST_CASE("a faint defect keeps its digits beside a hole") {
  Setup setup = small_plate();
  setup.specimen.features = {{"hole", {Hole{0, 0, 2 * mm, 3 * mm}}}};
  const auto solver = solid_method.make(1e-2);
  const auto with_contrast = [&](double share) {
    const Pit spot{.x = 4 * mm, .radius = mm, .bottom = 3 * mm};
    return solver->solve({setup, {{spot, {aluminium.conductivity * (1 + share), 1}}}});
  };
  const Response faint = with_contrast(1e-3);
  const Response fainter = with_contrast(1e-7);
  CHECK(fainter.base == faint.base);
  CHECK(std::abs(1e4 * fainter.delta[2] / faint.delta[2] - 1.0) < 3e-3);
}

TEST_CASE("nearby solves give the derivatives of separate solves") {
  const Inspection centre{small_tube(),
                          {{Pit{.radius = mm, .top = 0.5 * mm, .bottom = 1.2 * mm, .opens_far = true}}}};
  const std::vector<std::function<void(Inspection&, double)>> changes{
      [](Inspection& own, double step) { std::get<Pit>(own.defects[0].shape).top += step * mm; },
      [](Inspection& own, double step) { std::get<Pit>(own.defects[0].shape).radius += step * mm; },
      [](Inspection& own, double step) { own.setup.specimen.layers[0].material.conductivity *= 1 + step; }};
  const auto changed = [&](std::size_t which, double step) {
    Inspection inspection = centre;
    changes[which](inspection, step);
    return inspection;
  };
  const std::vector<Response> near = solid_method.make(1e-2)->solve_nearby(
      centre, std::vector{changed(0, 1e-4), changed(1, 1e-4), changed(2, 1e-4)});
  for (std::size_t i = 0; i < changes.size(); ++i) {
    CAPTURE(i);
    const Complex expected = (in_3d(changed(i, 0.08)).delta[1] - in_3d(changed(i, -0.08)).delta[1]) / 0.16;
    CHECK(std::abs((near[i + 1].delta[1] - near[0].delta[1]) / 1e-4 / expected - 1.0) < 0.05);
  }
}

TEST_CASE("away from a small pit, the picture shows the field of the sound plate") {
  const Setup setup = small_plate();
  const FieldMap map = solid_method.make(1e-2)->fields(
      {setup, {{Pit{.x = -9 * mm, .radius = 0.3 * mm, .bottom = 3 * mm}}}}, 5e3, 0, 0);
  const FieldSample& nearest = *std::ranges::min_element(map.samples, {}, [](const FieldSample& at) {
    return std::hypot(at.position[0] - 2 * mm, at.position[1] + 0.5 * mm, at.position[2] - mm);
  });
  const double depth = -nearest.position[1];
  const FieldSample exact =
      plate::sound_field(setup, 5e3, {}, {{nearest.position[0], nearest.position[2]}}, {{depth, depth}})
          .front();
  for (const auto field : {&FieldSample::a, &FieldSample::b}) {
    double size = 0;
    for (const Complex part : exact.*field) size = std::hypot(size, std::abs(part));
    for (int i = 0; i < 3; ++i) CHECK(std::abs((nearest.*field)[i] - (exact.*field)[i]) < 0.05 * size);
  }
}
