// Slots against closed forms.

#include <cmath>

#include "foucault/fem/plate/incident/sound_field.h"
#include "foucault/fem/plate/incident/sound_plate.h"
#include "harness.h"
#include "plates.h"

using namespace foucault;
using namespace foucault::plate;
using namespace foucault::testing;

TEST_CASE("a very wide, long slot reads as the thinner or the coated plate") {
  Setup setup = team15_setup();
  const auto [metal, fill, far_side] = GENERATE(table<Material, Material, bool>(
      {{{3e7, 1}, {}, false}, {{3e7, 1}, {}, true}, {{2e6, 10}, {}, true}, {{2e6, 10}, {5e7, 1}, false}}));
  CAPTURE(metal.relative_permeability, fill.conductivity, far_side);
  setup.drive.frequencies_hz = {3000};
  setup.probe.lift_off = 3 * mm;
  setup.specimen.layers = {{3 * mm, metal}};
  FilledSlot slot = far_side ? slot_mm(150, 150, 2, 3) : slot_mm(150, 150, 0, 1);
  slot.material = fill;
  const Response response = solved({setup, {slot}});

  setup.specimen.layers = {{1 * mm, fill}, {2 * mm, metal}};
  if (far_side) std::swap(setup.specimen.layers[0], setup.specimen.layers[1]);
  CHECK(relative_gap(response.delta[0], sound_readings(setup)[0] - response.base[0]) < 1e-2);
}

TEST_CASE("a short crack through a thin sheet has the dipole moment of a slit") {
  Setup setup = team15_setup();
  setup.specimen.layers = {{0.05 * mm, {3e7, 1}}};
  FilledSlot crack = slot_mm(0.4, 0.0001, 0, 0.05);
  crack.x = 9 * mm;
  const Complex a =
      sound_field(setup, 900, {}, {{9 * mm, 0}}, {{0.025 * mm, 0.025 * mm}}).front().a[2] / 0.01;
  const Complex expected = -3e7 * pi * std::pow(0.2 * mm * angular_frequency(900) * a, 2) * 0.05 * mm;
  CHECK(relative_gap(solved({setup, {crack}}, 1e-3).delta[0], expected) < 2e-3);
}
