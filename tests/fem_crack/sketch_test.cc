#include "foucault/fem/crack/sketch.h"

#include "fem_plate/plates.h"
#include "harness.h"

namespace foucault::testing {
namespace {

double gap_over_peak(const std::vector<Complex>& values, const std::vector<Complex>& expected) {
  double gap = 0, peak = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    gap = std::max(gap, std::abs(values[i] - expected[i]));
    peak = std::max(peak, std::abs(expected[i]));
  }
  return gap / peak;
}

std::vector<Complex> change_between(const Response& from, const Response& to) {
  std::vector<Complex> change(from.delta.size());
  std::ranges::transform(to.delta, from.delta, change.begin(), std::minus());
  return change;
}

PlateInspection team15_slot() {
  PlateInspection inspection{team15_setup(), {slot_mm(12.6, 0.28, 0, 5)}};
  inspection.setup.scan.x_mm = {-9, 0, 3, 6, 9, 12, 15};
  return inspection;
}

TEST_CASE("the sketch of a slot is near the slot solver's scan") {
  PlateInspection inspection = team15_slot();
  double allowed = 0.02;
  SECTION("TEAM 15") {}
  SECTION("with a thin skin") { inspection.setup.drive.frequencies_hz = {3e4}; }
  SECTION("turned and off the line") {
    inspection.defects[0].angle = 1;
    inspection.defects[0].z = 2 * mm;
    allowed = 0.1;  // it lacks the current that the opening takes away along it
  }
  SECTION("from the far side of a second layer") {
    inspection.setup.specimen.layers = {{mm, {2e7, 1}}, {0.2 * mm, {}}, {3 * mm, {1e7, 1}}};
    const double wall = inspection.setup.specimen.wall_thickness();
    inspection.defects = {slot_mm(12.6, 0.05, 2.2, 4.2)};
    inspection.defects[0].bottom = wall;
    inspection.defects[0].opens_far = true;
    allowed = 0.05;
  }
  SECTION("in steel") {
    inspection.setup.specimen.layers[0].material = {5e6, 100};
    inspection.defects[0].width = 0.05 * mm;
  }
  REQUIRE(crack_sketch.can_solve(inspection));
  CHECK(gap_over_peak(crack_sketch.make(0)->solve(inspection).delta, solved(inspection).delta) < allowed);
}

TEST_CASE("the sketch's slopes are near the slot solver's") {
  const PlateInspection centre = team15_slot();
  std::vector<PlateInspection> moved(6, centre);
  moved[0].defects[0].length *= 1.0001;
  moved[1].defects[0].bottom *= 1.0001;
  moved[2].defects[0].x += 1e-3 * mm;
  moved[3].setup.probe.lift_off *= 1.0001;
  moved[4].setup.specimen.layers[0].material.conductivity *= 1.0001;
  moved[5].defects[0].width *= 1.0001;
  const std::vector<Inspection> nearby(moved.begin(), moved.end());
  const std::vector<Response> sketched = crack_sketch.make(0)->solve_nearby(centre, nearby);
  const std::vector<Response> exact = plate_method.make(1e-2)->solve_nearby(centre, nearby);
  for (std::size_t i = 1; i < exact.size(); ++i) {
    CAPTURE(i);
    CHECK(gap_over_peak(change_between(sketched[0], sketched[i]), change_between(exact[0], exact[i])) < 0.2);
  }
}

}  // namespace
}  // namespace foucault::testing
