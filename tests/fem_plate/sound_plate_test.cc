#include "foucault/fem/plate/incident/sound_plate.h"

#include <cmath>

#include "foucault/fem/core/gauss.h"
#include "foucault/fem/plate/plate_solver.h"
#include "harness.h"
#include "plates.h"

using namespace foucault;
using namespace foucault::plate;
using namespace foucault::testing;

namespace {

double inductance_in_air(const Coil& coil) {
  const Setup setup{{Geometry::plate}, {0, {coil}}, {{1}}};
  return sound_readings(setup).front().imag() / (2 * pi);
}

/// Dodd and Deeds' change from air over one layer, by brute force and the standard library's J1.
Complex textbook_change(const Setup& setup) {
  const Coil& coil = setup.probe.coils.front();
  const auto& [thickness, material] = setup.specimen.layers.front();
  const double omega = angular_frequency(setup.drive.frequencies_hz.front());
  const double mu = material.relative_permeability;
  Complex sum = 0;
  for (double log_k = -4; log_k < std::log(12 / setup.probe.lift_off); log_k += 0.01) {
    const double k = std::exp(log_k);
    double ring = 0;
    for (const auto& [position, weight] : gauss_rule(32)) {
      const double radius = std::lerp(coil.inner_radius, coil.outer_radius, position);
      ring += weight * radius * std::cyl_bessel_j(1, k * radius);
    }
    const double height =
        std::exp(-k * setup.probe.lift_off) * -std::expm1(-k * coil.height) / (k * coil.height);
    const Complex decay = std::sqrt(Complex(k * k, omega * mu0 * mu * material.conductivity));
    const Complex face = (k * mu - decay) / (k * mu + decay);
    const Complex echo = std::exp(-2.0 * decay * thickness);
    sum += 0.01 * k * std::pow(ring * height, 2) * face * (1.0 - echo) / (1.0 - face * face * echo);
  }
  return Complex(0, omega) * pi * mu0 * coil.turns * coil.turns * sum;
}

Complex change_from_air(const Setup& setup) {
  Setup air = setup;
  air.specimen.layers.clear();
  return sound_readings(setup).front() - sound_readings(air).front();
}

/// Biot and Savart's flux density at a point from a ring of one ampere round the y axis at height 0.
std::array<double, 3> ring_field(double radius, double x, double y, double z) {
  constexpr int steps = 400;
  std::array<double, 3> b{};
  for (int i = 0; i < steps; ++i) {
    const double c = std::cos(2 * pi * i / steps);
    const double s = std::sin(2 * pi * i / steps);
    const double scale =
        mu0 * radius / (2 * steps * std::pow(std::hypot(x - radius * c, y, z - radius * s), 3));
    b = {b[0] + scale * c * y, b[1] + scale * (radius - x * c - z * s), b[2] + scale * s * y};
  }
  return b;
}

}  // namespace

TEST_CASE("coils in air have their textbook inductances") {
  CHECK(inductance_in_air(team15_setup().probe.coils.front()) == Approx(225.99e-3).epsilon(3e-5));
  // A current sheet as long as it is wide: Nagaoka's coefficient is 0.688423.
  CHECK(inductance_in_air({"sheet", 10 * mm - 1e-9, 10 * mm, 20 * mm, 1, 1}) ==
        Approx(0.688423 * mu0 * pi * 1e-4 / 0.02).epsilon(1e-5));
  // A full flat disc: 2 (2G - 1) μ0 b / 3, with Catalan's constant G.
  CHECK(inductance_in_air({"disc", 0, 10 * mm, 1e-9, 1, 1}) ==
        Approx(2 * (2 * 0.9159655942 - 1) * mu0 * 0.01 / 3).epsilon(1e-5));
  // A ring of square wire, whose geometric mean distance is 0.447049 of its side.
  CHECK(inductance_in_air({"ring", 9.99 * mm, 10.01 * mm, 0.02 * mm, 1, 1}) ==
        Approx(mu0 * 0.01 * (std::log(80 / (0.447049 * 0.02)) - 2)).epsilon(1e-5));
}

TEST_CASE("a sound plate follows Dodd and Deeds") {
  Setup setup = team15_setup();
  setup.drive.frequencies_hz = {GENERATE(10.0, 900.0, 1e7)};
  setup.specimen.layers = {
      GENERATE(Layer{12 * mm, {3e7, 1}}, Layer{0.05 * mm, {1e6, 1}}, Layer{1 * mm, {5e6, 300}})};
  CHECK(relative_gap(change_from_air(setup), textbook_change(setup)) < 1e-5);
}

TEST_CASE("Burke's coil over a half-space reads within 4 % of the measurement") {
  const auto [frequency, resistance, inductance] = GENERATE(table<double, double, double>(
      {{1e3, 1.569, -0.262e-3}, {1e4, 16.72, -0.7518e-3}, {1e5, 77.21, -1.029e-3}}));
  const Complex change =
      change_from_air({.specimen = {.geometry = Geometry::plate, .layers = {{100 * mm, {1.645e7, 1}}}},
                       .probe = {1.32 * mm, {{"c", 3.015 * mm, 5.46 * mm, 2.94 * mm, 900, 1}}},
                       .drive = {{frequency}}});
  CHECK(change.real() == Approx(resistance).epsilon(0.04));
  CHECK(change.imag() / angular_frequency(frequency) == Approx(inductance).epsilon(0.04));
}

TEST_CASE("a flat coil on an ideal magnet doubles its inductance") {
  Setup setup = team15_setup();
  setup.specimen.layers = {{1, {0, 1e8}}};
  setup.probe = {0, {{"flat", 0.6 * mm, 10 * mm, 1e-9, 40, 1}}};
  CHECK(sound_readings(setup).front().imag() / angular_frequency(900) ==
        Approx(2 * inductance_in_air(setup.probe.coils.front())).epsilon(1e-5));
}

TEST_CASE("a sensor and a small pick-up read Biot and Savart's field, with the image in a magnet") {
  const double height = GENERATE(1.0, 2.0, 5.0) * mm;
  Setup setup = team15_setup();
  setup.specimen.layers = {{10, {0, 1e8}}};
  setup.probe = {0,
                 {{"ring", 5 * mm - 5e-6, 5 * mm + 5e-6, 1e-5, 1, 2, {1 * mm, 2 * mm - 5e-6, -1 * mm}},
                  {"small", 0, 1e-5, 1e-5, 1, 0, {3 * mm, height - 5e-6, 1 * mm}}},
                 {{"line", 2 * mm, 1e-6, {2 * mm, height - 5e-7, 1 * mm}}}};
  const auto field = [&](double x, int component) {
    return 2 * (ring_field(5 * mm, x, height - 2 * mm, 2 * mm)[component] +
                ring_field(5 * mm, x, height + 2 * mm, 2 * mm)[component]);
  };
  const std::vector<Complex> readings = sound_readings(setup);
  const double area = pi * 1e-10 / 3;
  CHECK(relative_gap(readings[1], {0, angular_frequency(900) * area * field(2 * mm, 1)}) < 1e-5);
  for (int component = 0; component < 3; ++component) {
    double mean = 0;
    for (const auto& [position, weight] : gauss_rule(12))
      mean += weight * field(position * 2 * mm, component);
    CHECK(relative_gap(readings[2 + component], mean) < 1e-5);
  }
}

TEST_CASE("the section of a sound plate has the field on the axis and the coil's loss") {
  PlateInspection inspection{team15_setup()};
  const FieldMap map = plate_method.make(1e-3)->fields(inspection, 900, 0, 0);
  double loss = 0;
  for (std::size_t i = 0; i < map.cells.size(); i += 3) {
    const auto at = [&](int corner) { return map.samples[map.cells[i + corner]]; };
    const auto side = [&](int corner, int axis) { return at(corner).position[axis] - at(0).position[axis]; };
    const double area = (side(1, 0) * side(2, 1) - side(2, 0) * side(1, 1)) / 2;
    const double radius = std::abs(at(0).position[0] + at(1).position[0] + at(2).position[0]) / 3;
    loss += area * pi * radius * std::cbrt(at(0).loss_density * at(1).loss_density * at(2).loss_density);
  }
  CHECK(loss == Approx(sound_readings(inspection.setup).front().real() * 1e-4 / 2).epsilon(0.03));

  inspection.setup.specimen.layers.clear();
  int on_axis = 0;
  for (const FieldSample& sample : plate_method.make(1e-3)->fields(inspection, 900, 0, 0).samples) {
    if (sample.position[0] != 0) continue;
    const auto end = [&](double face) {
      const double y = face - sample.position[1];
      return y * std::log((12.4 * mm + std::hypot(12.4 * mm, y)) / (6.15 * mm + std::hypot(6.15 * mm, y)));
    };
    const double density = 37.9 / (6.25 * mm * 6.15 * mm);
    CHECK(relative_gap(sample.b[1], mu0 * density / 2 * (end(7.03 * mm) - end(0.88 * mm))) < 1e-5);
    CHECK(std::abs(sample.b[0]) == 0);
    ++on_axis;
  }
  CHECK(on_axis > 20);
}
