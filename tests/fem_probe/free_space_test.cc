// Coils and cores in free space, against Biot and Savart's law and closed forms.
#include <Eigen/Geometry>

#include "foucault/fem/core/bessel.h"
#include "foucault/fem/core/gauss.h"
#include "foucault/fem/probe/air/emitter.h"
#include "probes.h"

using namespace foucault;
using namespace foucault::testing;
using probes::Vector;

namespace {

/// B of a coil about y at the origin, summed over short straight wires.
Vector summed_field(const Coil& coil, const Vector& point) {
  constexpr int steps = 200;
  Vector sum = Vector::Zero();
  for (const GaussPoint& across : gauss_rule(8))
    for (const GaussPoint& up : gauss_rule(8)) {
      const double radius = std::lerp(coil.inner_radius, coil.outer_radius, across.position);
      std::vector<Vector> corners;
      for (int side = 0; side < 4; ++side)
        for (int i = 0; i <= steps; ++i) {
          const double angle = pi / 2 * (side + 1.0 * i / steps);
          corners.emplace_back(
              (side == 0 || side == 3 ? 0.5 : -0.5) * coil.straight[0] + radius * std::cos(angle),
              up.position * coil.height,
              (side < 2 ? -0.5 : 0.5) * coil.straight[1] - radius * std::sin(angle));
        }
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vector a = corners[i] - point;
        const Vector b = corners[(i + 1) % corners.size()] - point;
        sum += across.weight * up.weight * (a.norm() + b.norm()) /
               (a.norm() * b.norm() * (a.norm() * b.norm() + a.dot(b))) * a.cross(b);
      }
    }
  return mu0 / (4 * pi) * coil.turns * coil.current * sum;
}

Setup in_free_space(Probe probe, double frequency_hz = 1e3) {
  return {{Geometry::plate}, std::move(probe), {{frequency_hz}}};
}

double inductance_of(const Coil& coil) {
  return readings_of(in_free_space({0, {coil}})).front().imag() / angular_frequency(1e3);
}

}  // namespace

TEST_CASE("A rectangular coil's field meets Biot and Savart's law") {
  const Coil coil{.name = "coil",
                  .inner_radius = 1 * mm,
                  .outer_radius = 3 * mm,
                  .height = 2 * mm,
                  .turns = 50,
                  .current = 0.1,
                  .straight = {9 * mm, 4 * mm}};
  for (const Vector& point : {Vector(0, 1, 0), Vector(6, 2.8, 1), Vector(-5, 3, -4), Vector(40, 9, 25)}) {
    const Sensor sensor{"hall", 1e-7, 1e-7, {point[0] * mm, point[1] * mm - 5e-8, point[2] * mm}};
    const std::vector<Complex> read = readings_of(in_free_space({0, {coil}, {sensor}}));
    const Vector expected = summed_field(coil, point * mm);
    CHECK((Vector(read[1].real(), read[2].real(), read[3].real()) - expected).norm() <
          1e-5 * expected.norm());
  }
}

TEST_CASE("Inductances meet their closed forms, whatever the axis") {
  Coil coil{"coil", 6.15 * mm, 12.4 * mm, 6.15 * mm, 3790, 1};
  CHECK(inductance_of(coil) == Approx(0.22599).epsilon(3e-5));  // the Bessel integral
  coil.axis = Axis::z;
  coil.straight = {1e-9, 1e-9};
  CHECK(inductance_of(coil) == Approx(0.22599).epsilon(3e-5));

  // Each further metre of a long racetrack is one of two parallel bars. A square bar is 0.447049 sides from
  // itself.
  const auto racetrack = [](double run) {
    return inductance_of({.name = "coil",
                          .inner_radius = 4.5 * mm,
                          .outer_radius = 5.5 * mm,
                          .height = 1 * mm,
                          .current = 1,
                          .straight = {run, 0}});
  };
  CHECK(racetrack(2) - racetrack(1) == Approx(mu0 / pi * std::log(10 / 0.447049)).epsilon(2e-5));
}

TEST_CASE("A long rod in a uniform field has the moment of an endless one") {
  const Material material = GENERATE(Material{0, 50}, copper, Material{5e6, 30});
  const double radius = 1 * mm;
  const double frequency_hz = 2e4;
  const double coil_radius = 1.5;
  // A large coil's field across the rod is uniform, and its flux gains B times the rod's moment.
  const auto moment_over_field = [&](double length) {
    const Coil coil{"coil", coil_radius, coil_radius + 1e-3, 1e-3, 1, 1, {0, radius - 0.5e-3}};
    const Probe bare{0, {coil}};
    Probe cored = bare;
    cored.cores = {{0, radius, length, {}, material, Axis::x}};
    const Complex added = readings_of(in_free_space(cored, frequency_hz))[0] -
                          readings_of(in_free_space(bare, frequency_hz))[0];
    return added / Complex(0, angular_frequency(frequency_hz)) / mu0 * std::pow(2 * coil_radius + 1e-3, 2);
  };
  const double mu = material.relative_permeability;
  const Complex z =
      radius * std::sqrt(Complex(1e-9, angular_frequency(frequency_hz) * mu0 * mu * material.conductivity));
  const Complex slope = z * scaled_bessel_i(z).order0 / scaled_bessel_i(z).order1 - 1.0;
  const Complex per_length = 2 * pi * radius * radius * (mu - slope) / (mu + slope);
  CHECK(relative_gap(moment_over_field(60 * mm) - moment_over_field(40 * mm), 20 * mm * per_length) < 3e-3);
}

TEST_CASE("Cores that are modelled apart act as they do together") {
  // A shift too small to matter takes the second rod off the first one's axis.
  Probe probe = pencil_on_plate().probe;
  probe.coils.push_back({"pickup", 0.8 * mm, 1.4 * mm, 1 * mm, 40, 0, {0, 7 * mm}});
  probe.cores.push_back({0, 0.75 * mm, 3 * mm, {0, 5.5 * mm}, GENERATE(ferrite, copper)});
  const std::vector<Complex> together = readings_of(in_free_space(probe, 1e5));
  probe.cores.back().place.x = probe.coils.back().place.x = 1e-3 * mm;
  const std::vector<Complex> apart = readings_of(in_free_space(probe, 1e5));
  CHECK(relative_gap(apart[0], together[0]) < 3e-4);
  CHECK(relative_gap(apart[1], together[1]) < 2e-3);
}

TEST_CASE("Cores that cannot be modelled are refused") {
  Probe probe = pencil_on_plate().probe;
  probe.cores.push_back({0, 3 * mm, 1 * mm, {2 * mm, 5 * mm}, ferrite});
  CHECK(mentions(failure_of([&] { readings_of(in_free_space(probe)); }), "different axes"));

  const Coil round_the_rim{"coil", 1.2 * mm, 1.5 * mm, 0.5 * mm, 10, 1, {3.5 * mm}, 0, Axis::z};
  const Probe toroid{0, {round_the_rim}, {}, {{3 * mm, 4 * mm, 1 * mm, {0, 1 * mm}, ferrite}}};
  CHECK(mentions(failure_of([&] { readings_of(in_free_space(toroid)); }), "toroid"));
}
