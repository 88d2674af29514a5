#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "foucault/fem/core/scan_error.h"
#include "harness.h"
#include "plates.h"

using namespace foucault;
using namespace foucault::testing;

namespace {

PlateInspection short_scan(std::vector<Layer> layers, std::vector<FilledSlot> slots) {
  PlateInspection inspection{team15_setup(), std::move(slots)};
  inspection.setup.specimen.layers = std::move(layers);
  inspection.setup.scan.x_mm = {-9, -4, 0, 4, 9};
  return inspection;
}

FilledSlot placed(FilledSlot slot, double x_mm, double z_mm, double angle_deg) {
  slot.x = x_mm * mm;
  slot.z = z_mm * mm;
  slot.angle = angle_deg * degree;
  return slot;
}

const std::vector<Layer> aluminium{{3 * mm, {3e7, 1}}};
const std::vector<Layer> steel{{3 * mm, {5e6, 200}}};
const std::vector<Layer> lap_joint{{1 * mm, {2e7, 1}}, {0.1 * mm, {}}, {1.9 * mm, {2e7, 1}}};

double gap_to(const PlateInspection& inspection, const Response& response, const Response& reference) {
  return scan_error(inspection.setup, response.delta, reference);
}

}  // namespace

TEST_CASE("each kind of slot converges, and its error stays within the estimate") {
  const std::map<std::string, PlateInspection> kinds{
      {"far side", short_scan(aluminium, {slot_mm(8, 0.3, 1.5, 3)})},
      {"buried, narrow", short_scan(aluminium, {slot_mm(8, 0.05, 0.5, 2)})},
      {"through, slanted", short_scan(aluminium, {placed(slot_mm(10, 0.2, 0, 3), 1, 2, 35)})},
      {"magnetic", short_scan(steel, {placed(slot_mm(8, 0.2, 0, 1), 0, 0, 90)})},
      {"across an air gap", short_scan(lap_joint, {slot_mm(8, 0.2, 0, 2)})},
      {"under paint", short_scan({{0.2 * mm, {}}, aluminium[0]}, {slot_mm(8, 0.2, 0.2, 2)})},
      {"in ferrite", short_scan({{3 * mm, {0, 1000}}}, {placed(slot_mm(8, 0.2, 0, 1), 0, 0, 90)})},
      {"crossed", short_scan(aluminium, {slot_mm(8, 0.2, 0, 2), placed(slot_mm(5, 0.2, 0, 2), 0, 0, 90)})}};
  for (const auto& [name, inspection] : kinds) {
    CAPTURE(name);
    const Response coarse = solved(inspection);
    const Response fine = solved(inspection, coarse.estimated_error / 3);
    CHECK(coarse.estimated_error <= 1e-2);
    CHECK(fine.unknowns > coarse.unknowns);
    CHECK(gap_to(inspection, coarse, fine) < coarse.estimated_error);
  }
}

TEST_CASE("swapping exciter and pick-up changes nothing") {
  PlateInspection inspection =
      short_scan(GENERATE(aluminium, steel), {placed(slot_mm(8, 0.3, 0, 2), 1, 1, 25)});
  inspection.setup.probe.coils = {{"one", 2 * mm, 4 * mm, 2 * mm, 100, 1, {-3 * mm, 0, 1 * mm}},
                                  {"other", 1 * mm, 2 * mm, 3 * mm, 50, 0, {4 * mm, 0.5 * mm, -2 * mm}}};
  const Response forth = solved(inspection);
  std::swap(inspection.setup.probe.coils[0].current, inspection.setup.probe.coils[1].current);
  const Response back = solved(inspection);
  for (std::size_t i = 0; i < forth.delta.size(); i += 2) {
    CHECK(relative_gap(back.base[i], forth.base[i + 1]) < 1e-9);
    CHECK(std::abs(back.delta[i] - forth.delta[i + 1]) < 1e-2 * std::abs(forth.delta[5]));
  }
}

TEST_CASE("scans follow the symmetries of the slot") {
  PlateInspection inspection = short_scan(aluminium, {placed(slot_mm(8, 0.3, 0, 2), 0, 0, 30)});
  const Response slanted = solved(inspection);
  CHECK(relative_gap(slanted.delta[0], slanted.delta[4]) < 1e-9);

  // The same scan, turned with the slot.
  inspection.defects[0].angle = 0;
  for (double& x : inspection.setup.scan.x_mm) {
    inspection.setup.scan.z_mm.push_back(-x * std::sin(30 * degree));
    x *= std::cos(30 * degree);
  }
  CHECK(gap_to(inspection, solved(inspection), slanted) < 1e-9);

  // Length and width are only names.
  inspection.defects = {placed(slot_mm(0.3, 8, 0, 2), 0, 0, 90)};
  CHECK(gap_to(inspection, solved(inspection), slanted) < 1e-6);
}

TEST_CASE("a shift gives the result of a slot that lies there") {
  const PlateInspection inspection = short_scan(aluminium, {placed(slot_mm(8, 0.3, 0, 2), 0, 1, 30)});
  const std::vector<Response> responses =
      plate_method.make(1e-2)->solve_shifted(inspection, std::array{-20 * mm, 3 * mm});
  CHECK(gap_to(inspection, responses[0], solved(shifted(inspection, -20 * mm))) < 1e-9);
  CHECK(gap_to(inspection, responses[1], solved(shifted(inspection, 3 * mm))) < 1e-9);
}

TEST_CASE("a slot full of the host metal gives no signal") {
  PlateInspection inspection = short_scan(steel, {slot_mm(8, 0.3, 0, 2)});
  const Complex void_signal = solved(inspection).delta[0];
  inspection.defects[0].material = steel[0].material;
  CHECK(solved(inspection).delta[0] == 0.0);
  inspection.defects[0].material.conductivity *= 1 + 1e-6;
  CHECK(std::abs(solved(inspection).delta[0]) < 1e-6 * std::abs(void_signal));
}

TEST_CASE("overlapping slots read as their union") {
  const PlateInspection whole = short_scan(aluminium, {slot_mm(8, 0.3, 0, 2)});
  const PlateInspection parts = short_scan(
      aluminium, {placed(slot_mm(6, 0.3, 0, 2), -1, 0, 0), placed(slot_mm(0.3, 3, 0, 2), 2.5, 0, 90)});
  CHECK(gap_to(whole, solved(parts), solved(whole)) < 5e-3);
}

TEST_CASE("slots are solved apart only where they barely interact") {
  const double pitch = GENERATE(3, 6, 12);
  PlateInspection inspection =
      short_scan({{0.5 * mm, {3e7, 1}}}, {placed(slot_mm(4, 0.2, 0, 0.5), -pitch / 2, 0, 90),
                                          placed(slot_mm(4, 0.2, 0, 0.5), pitch / 2, 0, 90)});
  inspection.setup.drive.frequencies_hz = {2e4};
  inspection.setup.probe = {0.5 * mm, {{"small", 0.5 * mm, 1.5 * mm, 1 * mm, 100, 1}}};
  inspection.setup.scan.x_mm = {0, 1, 2, 3, 4, 5, 6, 7};
  const Response response = solved(inspection);
  CHECK(gap_to(inspection, response, solved(inspection, 5e-4)) < response.estimated_error);

  inspection.defects[1].angle = 70 * degree;
  if (pitch == 12) CHECK(solved(inspection).estimated_error < 1e-2);
  if (pitch == 3) CHECK_THROWS_AS(solved(inspection), Declined);
}

TEST_CASE("long, shallow notches are solved apart at a pitch below their length") {
  PlateInspection inspection = short_scan(
      steel, {placed(slot_mm(14, 0.15, 0, 0.2), -4, 0, 90), placed(slot_mm(14, 0.15, 0, 0.3), 4, 0, 90)});
  inspection.setup.drive.frequencies_hz = {1e4};
  inspection.setup.probe = {0.2 * mm, {{"small", 0.5 * mm, 1.2 * mm, 1 * mm, 100, 1}}};
  inspection.defects[1].angle = 85 * degree;  // which one grid could not hold
  CHECK(solved(inspection).estimated_error < 1e-2);
}

TEST_CASE("a small sensor close to the slot needs no finer grid than a coil") {
  PlateInspection inspection = short_scan(aluminium, {slot_mm(10, 0.2, 0, 2)});
  inspection.setup.probe.lift_off = 0.1 * mm;
  inspection.setup.probe.sensors = {{"small", 0.5 * mm, 0.1 * mm, {9 * mm}}};
  inspection.setup.scan.x_mm = {-20, -14, -12.3, -9, -6.5, -4};
  const Response response = solved(inspection);
  CHECK(response.unknowns < 600);
  CHECK(gap_to(inspection, response, solved(inspection, response.estimated_error / 3)) <
        response.estimated_error);
}

TEST_CASE("nearby solves give the derivatives of separate fine solves") {
  const PlateInspection centre = short_scan(aluminium, {placed(slot_mm(8, 0.3, 0, 2), 1, 1, 20)});
  const std::vector<std::function<double&(PlateInspection&)>> numbers{
      [](PlateInspection& i) -> double& { return i.defects[0].length; },
      [](PlateInspection& i) -> double& { return i.defects[0].bottom; },
      [](PlateInspection& i) -> double& { return i.defects[0].width; },
      [](PlateInspection& i) -> double& { return i.defects[0].x; },
      [](PlateInspection& i) -> double& { return i.defects[0].angle; },
      [](PlateInspection& i) -> double& { return i.setup.probe.lift_off; },
      [](PlateInspection& i) -> double& { return i.setup.specimen.layers[0].thickness; },
      [](PlateInspection& i) -> double& { return i.setup.specimen.layers[0].material.conductivity; }};
  const auto solver = plate_method.make(1e-2);
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    CAPTURE(n);
    const auto moved = [&](double step) {
      PlateInspection inspection = centre;
      numbers[n](inspection) *= 1 + step;
      return inspection;
    };
    const auto slope = [](const Response& from, const Response& to, double step) {
      Response result = to;
      for (std::size_t i = 0; i < to.delta.size(); ++i)
        result.delta[i] = (to.delta[i] - from.delta[i]) / step;
      return result;
    };
    const std::vector<Response> near =
        solver->solve_nearby(centre, std::vector<Inspection>{moved(1e-3), moved(1e-5)});
    const Response derivative = slope(near[0], near[2], 1e-5);
    CHECK(gap_to(centre, slope(near[0], near[1], 1e-3), derivative) < 1e-2);
    CHECK(gap_to(centre, slope(solved(moved(-0.05), 2e-3), solved(moved(0.05), 2e-3), 0.1), derivative) <
          3e-2);
  }
}

// The sliver between the parted faces also refines the grid a little, so these are less exact than the
// others.
TEST_CASE("derivatives stay usable where a step parts two faces") {
  const PlateInspection centre =
      short_scan(aluminium, {slot_mm(6, 0.3, 0, 2), placed(slot_mm(6, 0.3, 0, 2), 0, 2, 0)});
  const auto deeper = [&](double first, double second) {
    PlateInspection inspection = centre;
    inspection.defects[0].bottom += first;
    inspection.defects[1].bottom += second;
    return inspection;
  };
  const std::vector<Response> near = plate_method.make(1e-2)->solve_nearby(
      centre, std::vector<Inspection>{deeper(1e-6, 0), deeper(0, 1e-6), deeper(1e-6, 1e-6)});
  CHECK(relative_gap(near[1].delta[0] + near[2].delta[0] - 2.0 * near[0].delta[0],
                     near[3].delta[0] - near[0].delta[0]) < 0.1);
}

TEST_CASE("a problem that will not fit is refused with its size") {
  PlateInspection inspection = short_scan(aluminium, {slot_mm(2000, 2000, 0, 1)});
  const std::string message = failure_of([&] { solved(inspection); });
  CHECK(mentions(message, "unknowns"));
  CHECK(mentions(message, "GB"));
}
