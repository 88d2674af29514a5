// Probes over bare plates and in bare tubes, against images, closed forms and each other.
#include "foucault/fem/core/bessel.h"
#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/support/random.h"
#include "probes.h"

using namespace foucault;
using namespace foucault::testing;

namespace {

Complex added_by_layers(const Setup& setup, std::size_t channel) {
  return readings_of(setup)[channel] - readings_of(in_air(setup))[channel];
}

}  // namespace

TEST_CASE("A perfect conductor acts as the mirror image of a cored probe with a pick-up beside it") {
  Setup setup = pencil_on_plate();
  setup.specimen.layers[0].material.conductivity = 1e19;
  setup.probe.coils.push_back(
      {"pickup", 0.5 * mm, 1 * mm, 1 * mm, 30, 0, {2.5 * mm, 0, 1 * mm}, 0, Axis::x, {0, 2 * mm}});
  Setup mirrored = in_air(setup);
  const auto image_of = [&](auto part, double height) {
    part.place.y = -2 * setup.probe.lift_off - part.place.y - height;
    return part;
  };
  mirrored.probe.cores.push_back(image_of(setup.probe.cores[0], 5 * mm));
  mirrored.probe.coils.push_back(image_of(setup.probe.coils[0], 1.5 * mm));
  mirrored.probe.coils.back().current *= -1;
  const std::vector<Complex> read = readings_of(setup);
  const std::vector<Complex> expected = readings_of(mirrored);
  CHECK(relative_gap(read[0], expected[0]) < 2e-4);
  CHECK(relative_gap(read[1], expected[1]) < 2e-3);
}

TEST_CASE("Drive and pick-up can be swapped, with cores and tilt, on either side") {
  Random random(GENERATE(1, 2, 3, 4));
  Setup setup = pencil_on_plate();
  setup.specimen.layers = {{0.3 * mm, {random.uniform(1e6, 2e7), 1}},
                           {0.3 * mm, {3e6, random.uniform(1, 20)}}};
  setup.probe.tilt = random.uniform(-20, 20) * degree;
  const bool is_beyond = random.uniform(0, 1) < 0.5;
  setup.probe.coils.push_back({"pickup",
                               0.5 * mm,
                               1 * mm,
                               1 * mm,
                               30,
                               0,
                               {random.uniform(3, 5) * mm, is_beyond ? -3.5 * mm : 0, 1 * mm},
                               0,
                               random.uniform(0, 1) < 0.5 ? Axis::y : Axis::z});
  const Complex forth = readings_of(setup)[1];
  std::swap(setup.probe.coils[0].current, setup.probe.coils[1].current);
  std::swap(setup.probe.coils[0], setup.probe.coils[1]);
  CHECK(relative_gap(readings_of(setup)[1], forth) < 1e-4);
}

TEST_CASE("Layers of air pass every field, in a plate and in a tube") {
  Setup setup = pencil_on_plate();
  setup.specimen.layers = {{0.5 * mm, {}}, {0.5 * mm, {}}};
  if (GENERATE(false, true)) setup.specimen = {Geometry::tube, 8 * mm, setup.specimen.layers};
  setup.probe.tilt = 10 * degree;
  setup.probe.sensors = {{"far", 0.5 * mm, 0.2 * mm, {1 * mm, -2 * mm}}};
  setup.probe.coils.push_back({"pickup", 0.5 * mm, 1 * mm, 1 * mm, 30, 0, {-1 * mm, -4 * mm}, 0, Axis::y});
  setup.probe.coils[0].axis = setup.probe.cores[0].axis = Axis::y;
  const std::vector<Complex> read = readings_of(setup);
  const std::vector<Complex> expected = readings_of(in_air(setup));
  for (std::size_t channel = 0; channel < 4; ++channel)
    CHECK(relative_gap(read[channel], expected[channel]) < 1e-3);
}

TEST_CASE("A pancake coil in a wide tube reads as over a plate") {
  const Setup plate{{Geometry::plate, 0, {{0.5 * mm, {1e7, 1}}, {0.2 * mm, {}}, {1 * mm, {4e6, 20}}}},
                    {0.5 * mm, {{"coil", 0.5 * mm, 1.5 * mm, 1 * mm, 100, 1, {}, 0, Axis::y}}},
                    {{5e4}}};
  const auto in_tube = [&](double bore) {
    Setup tube = plate;
    tube.specimen.geometry = Geometry::tube;
    tube.specimen.tube_inner_radius = bore;
    return added_by_layers(tube, 0);
  };
  // The curve's effect falls as the inverse of the radius.
  CHECK(relative_gap((8.0 * in_tube(60 * mm) - 6.0 * in_tube(30 * mm) + in_tube(15 * mm)) / 3.0,
                     added_by_layers(plate, 0)) < 1e-3);
}

TEST_CASE("A long encircling coil loads as Förster's endless one, off the rod's axis too") {
  const double radius = 3 * mm;
  const Material steel{2e6, GENERATE(1.0, 4.0)};
  const double frequency_hz = 3e4;
  const double eccentricity = GENERATE(0.0, 0.6 * mm);
  const auto added = [&](double length) {
    Setup setup{{Geometry::tube, 0, {{radius, steel}}},
                {0, {{"coil", 4 * mm, 5 * mm, length, length / mm, 1}}},
                {{frequency_hz}}};
    setup.probe.eccentricity = eccentricity;
    Setup bare = setup;
    bare.specimen.layers[0].material = {};
    return readings_of(setup)[0] - readings_of(bare)[0];
  };
  const double omega = angular_frequency(frequency_hz);
  const Complex z =
      radius * std::sqrt(Complex(0, omega * mu0 * steel.relative_permeability * steel.conductivity));
  const Complex effective = 2.0 * scaled_bessel_i(z).order1 / (z * scaled_bessel_i(z).order0);
  const Complex per_length = Complex(0, omega) * mu0 / (mm * mm) * pi * radius * radius *
                             (steel.relative_permeability * effective - 1.0);
  CHECK(relative_gap(added(800 * mm) - added(400 * mm), 400 * mm * per_length) < 3e-4);
}
