// Probes of every kind in the general solver.
#include "solids.h"

using namespace foucault;
using namespace foucault::testing;

namespace {

const Material ferrite{0, 800};

Setup pencil_on_sheet() {
  return {{Geometry::plate, 0, {{1 * mm, aluminium}}},
          {.lift_off = 0.2 * mm,
           .coils = {{"coil", 0.8 * mm, 1.4 * mm, 1.5 * mm, 60, 1, {0, 0.2 * mm}}},
           .cores = {{0, 0.75 * mm, 5 * mm, {}, ferrite}}},
          {{3e4}},
          {{-1, 0, 2}}};
}

Setup pancake_in_tube() {
  Setup setup = small_tube();
  setup.probe = {0.4 * mm, {{"coil", 0.6 * mm, 1.5 * mm, 1 * mm, 100, 1, {}, 0, Axis::y}}};
  return setup;
}

Body slot_of(double length, double width, double top, double bottom, double angle = 0, double z = 0) {
  return {Slot{.z = z, .length = length, .width = width, .top = top, .bottom = bottom, .angle = angle}};
}

}  // namespace

TEST_CASE("Both 3D solvers agree under a cored probe, upright or tilted, with a sensor on the far side") {
  Inspection inspection{pencil_on_sheet(), {slot_of(3 * mm, 0.3 * mm, 0, 0.6 * mm)}};
  inspection.setup.probe.tilt = GENERATE(0.0, 10 * degree);
  inspection.setup.probe.sensors = {{"hall", 0.5 * mm, 0.3 * mm, {0.5 * mm, -2 * mm}}};
  CHECK(scan_error(inspection.setup, in_3d(inspection).delta, plate_method.make(2e-3)->solve(inspection)) <
        1e-2);
}

TEST_CASE("Beside a feature, the core answers to feature and defect together") {
  const Body window = slot_of(3 * mm, 2 * mm, 0, 0.4 * mm);
  const Body crack = slot_of(2 * mm, 0.3 * mm, 0, 0.8 * mm);
  Inspection inspection{pencil_on_sheet(), {crack}};
  const Response both = plate_method.make(2e-3)->solve({inspection.setup, {window, crack}});
  Response expected = plate_method.make(2e-3)->solve({inspection.setup, {window}});
  std::ranges::transform(both.delta, expected.delta, expected.delta.begin(), std::minus());
  inspection.setup.specimen.features = {{"window", window}};
  CHECK(scan_error(inspection.setup, in_3d(inspection).delta, expected) < 1e-2);
}

TEST_CASE("A bobbin a hair off the axis reads as the 2D solver says, sound or over a groove") {
  Inspection centred{small_tube(), {rectangle(-1 * mm, 1 * mm, 0, 0.5 * mm)}};
  centred.setup.probe.coils.push_back({"pickup", 6 * mm, 7.3 * mm, 2 * mm, 100, 0, {3 * mm}});
  Inspection shifted = centred;
  shifted.setup.probe.eccentricity = 1e-4 * mm;
  const Response expected = in_2d(centred);
  const Response response = in_3d(shifted);
  CHECK(scan_error(centred.setup, response.base, {expected.base, expected.base}) < 1e-4);
  CHECK(scan_error(centred.setup, response.delta, expected) < 1e-2);
}

// The scattered field there is all of the kind that only a probe without symmetry drives, with current in
// depth.
TEST_CASE("A pancake coil or an off-centre bobbin over a wide groove reads as in the thinner tube") {
  Inspection grooved{small_tube(), {rectangle(-25 * mm, 25 * mm, 0, 0.4 * mm)}};
  if (GENERATE(false, true))
    grooved.setup = pancake_in_tube();
  else
    grooved.setup.probe.eccentricity = 0.5 * mm;
  grooved.setup.scan = {};
  Inspection thinner{grooved.setup};
  thinner.setup.specimen.layers = {{0.4 * mm, {}}, {0.8 * mm, {1e6, 1}}};
  const Response response = in_3d(grooved);
  CHECK(std::abs(response.delta[0] / (in_3d(thinner).base[0] - response.base[0]) - 1.0) < 1e-2);
}

TEST_CASE("Turning a pancake coil is turning the pit the other way") {
  const auto pit_at = [](double angle) { return Body{Pit{0, angle * 8 * mm, 1 * mm, 0, 0.6 * mm}}; };
  Inspection turned{pancake_in_tube(), {pit_at(3)}};
  turned.setup.probe.coils[0].place.around = 2;
  turned.setup.scan.z_mm.assign(4, 8.8);
  const Inspection still{pancake_in_tube(), {pit_at(-0.1)}};
  CHECK(scan_error(still.setup, in_3d(turned).delta, in_3d(still)) < 1e-2);
}

TEST_CASE("An encircling coil sees a notch in a rod as in a tube whose wall is many skins thick") {
  const auto over_notch = [](double bore) {
    Body notch = slot_of(3 * mm, 0.3 * mm, 4.5 * mm - bore, 5 * mm - bore);
    std::get<Slot>(notch.shape).opens_far = true;
    return Inspection{{{Geometry::tube, bore, {{5 * mm - bore, {1e6, 1}}}},
                       {0, {{"coil", 5.5 * mm, 6.5 * mm, 2 * mm, 100, 1}}},
                       {{5e5}},
                       {{0, 2}}},
                      {notch}};
  };
  const Inspection rod = over_notch(0);
  CHECK(scan_error(rod.setup, in_3d(rod).delta, in_3d(over_notch(1.5 * mm))) < 1e-2);
}

TEST_CASE("A cross-wound probe reads nothing of a mirrored pit, whichever coil is driven") {
  Inspection inspection{small_plate(), {{Pit{0, 0, 1.5 * mm, 0, 1 * mm}}}};
  const bool drives_odd = GENERATE(false, true);
  inspection.setup.probe.coils = {
      {"along", 2 * mm, 2.5 * mm, 1 * mm, 50, drives_odd ? 0.0 : 1, {}, 0, Axis::x},
      {"across", 1 * mm, 1.5 * mm, 1 * mm, 50, drives_odd ? 1.0 : 0, {0, 1 * mm}, 0, Axis::z}};
  const Response response = in_3d(inspection);
  CHECK(response.delta[drives_odd ? 0 : 1] == 0.0);
  CHECK(response.delta[drives_odd ? 1 : 0] != 0.0);
}

TEST_CASE("A body in the air beside a probe that is not plain is refused") {
  const Inspection deposit{pancake_in_tube(), {rectangle(-1 * mm, 1 * mm, -0.1 * mm, 0, {0, 5})}};
  CHECK(mentions(failure_of([&] { in_3d(deposit); }), "probe's own side"));
}
