// Cored, tilted and far-side probes over slots.
#include "foucault/fem/core/scan_error.h"
#include "harness.h"
#include "plates.h"

using namespace foucault;
using namespace foucault::testing;

namespace {

/// A coil on a ferrite rod over a 1 mm sheet whose skin is half as deep.
PlateInspection pencil_over(const FilledSlot& slot) {
  return {{{Geometry::plate, 0, {{1 * mm, {2e7, 1}}}},
           {.lift_off = 0.2 * mm,
            .coils = {{"coil", 0.8 * mm, 1.4 * mm, 1.5 * mm, 60, 1, {0, 0.2 * mm}}},
            .cores = {{0, 0.75 * mm, 5 * mm, {}, {0, 800}}}},
           {{5e4}},
           {{-1, 0, 0.7, 2}}},
          {slot}};
}

double gap_of(const Inspection& one, const Inspection& other) {
  return scan_error(one.setup, solved(one).delta, solved(other));
}

}  // namespace

TEST_CASE("A core of air changes nothing, though another model then gives the probe's field") {
  PlateInspection plain = pencil_over(slot_mm(3, 0.2, 0, 0.5));
  plain.defects[0].angle = 0.5;
  plain.setup.probe.cores.clear();
  plain.setup.probe.coils.push_back({"pickup", 0.5 * mm, 1 * mm, 1 * mm, 30, 0, {2.5 * mm, 0, 1 * mm}});
  plain.setup.probe.sensors = {{"hall", 0.4 * mm, 0.2 * mm, {-2 * mm, 0.1 * mm, 0.5 * mm}}};
  PlateInspection cored = plain;
  cored.setup.probe.cores = {{0, 0.75 * mm, 5 * mm, {}, {0, GENERATE(1.0, 1 + 1e-7)}}};
  const Response expected = solved(plain, 2e-3);
  const Response response = solved(cored, 2e-3);
  CHECK(scan_error(plain.setup, response.base, {expected.base, expected.base}) < 1e-4);
  CHECK(scan_error(plain.setup, response.delta, expected) < 2e-3);
}

// The slot changes the reading by a third, and the core's answer to that is a tenth of the change.
TEST_CASE("A cored probe over a wide slot reads as over the thinner sheet") {
  PlateInspection slotted = pencil_over(slot_mm(24, 24, 0, 0.4));
  slotted.setup.scan = {};
  Inspection thinner{slotted.setup};
  thinner.setup.specimen.layers = {{0.4 * mm, {}}, {0.6 * mm, {2e7, 1}}};
  const Response response = solved(slotted);
  CHECK(relative_gap(response.delta[0], solved(thinner).base[0] - response.base[0]) < 5e-3);
}

TEST_CASE("Over a slot, drive and pick-up can be swapped, with cores and tilt") {
  PlateInspection forth = pencil_over(slot_mm(3, 0.2, 0, 0.6));
  forth.setup.probe.tilt = 8 * degree;
  forth.setup.probe.coils.push_back({"pickup",
                                     0.5 * mm,
                                     1 * mm,
                                     1 * mm,
                                     30,
                                     0,
                                     {3 * mm, GENERATE(0.0, -3.5 * mm), 1 * mm},
                                     0,
                                     foucault::Axis::x,
                                     {0, 1 * mm}});
  PlateInspection back = forth;
  std::swap(back.setup.probe.coils[0].current, back.setup.probe.coils[1].current);
  const Response one = solved(forth);
  const Response other = solved(back);
  double peak = 0;
  double worst = 0;
  for (std::size_t i = 0; i < one.delta.size(); i += 2) {
    peak = std::max(peak, std::abs(one.delta[i + 1]));
    worst = std::max(worst, std::abs(one.delta[i + 1] - other.delta[i]));
  }
  CHECK(worst < 3e-3 * peak);
}

TEST_CASE("A probe under the sheet sees a slot as one above it sees the slot's mirror image") {
  const PlateInspection above = pencil_over(slot_mm(3, 0.2, 0, 0.5));
  PlateInspection under = pencil_over(slot_mm(3, 0.2, 0.5, 1));
  under.setup.probe.coils[0].place.y = -3.1 * mm;
  under.setup.probe.cores[0].place.y = -6.4 * mm;
  CHECK(gap_of(under, above) < 1e-3);
}

TEST_CASE("An array of cored coils reads in each time slot as with that coil alone driven") {
  PlateInspection array = pencil_over(slot_mm(3, 0.2, 0, 0.5));
  Probe& probe = array.setup.probe;
  for (const double z : {3 * mm, -3 * mm}) {
    probe.coils.emplace_back(probe.coils[0]).place.z = z;
    probe.cores.emplace_back(probe.cores[0]).place.z = z;
  }
  PlateInspection alone = array;
  alone.setup.probe.coils[0].current = alone.setup.probe.coils[2].current = 0;
  probe.slots = {{"middle", {{0, 1}}, {{0, 1}}}, {"across", {{1, 1}}, {{0, 1}}}};
  const Response slotted = solved(array);
  const Response expected = solved(alone);
  CHECK(relative_gap(slotted.base[1], expected.base[0]) < 1e-6);
  CHECK(relative_gap(slotted.delta[3], expected.delta[3]) < 5e-3);
}

TEST_CASE("A cored probe's derivatives are those of its readings") {
  const PlateInspection centre = pencil_over(slot_mm(3, 0.2, 0, 0.5));
  const int which = GENERATE(0, 1, 2);
  const auto changed = [&](double step) -> Inspection {
    PlateInspection other = centre;
    (which == 0   ? other.defects[0].bottom
     : which == 1 ? other.setup.probe.lift_off
                  : other.setup.probe.cores[0].outer_radius) *= 1 + step;
    return other;
  };
  const std::vector<Response> near = plate_method.make(1e-2)->solve_nearby(centre, std::array{changed(1e-3)});
  const Complex slope = (solved(changed(0.05), 2e-3).delta[1] - solved(changed(-0.05), 2e-3).delta[1]) / 0.1;
  CHECK(relative_gap((near[1].delta[1] - near[0].delta[1]) / 1e-3, slope) < 0.04);
}
