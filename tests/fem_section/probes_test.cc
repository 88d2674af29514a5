#include <algorithm>
#include <cmath>

#include "foucault/fem/core/gauss.h"
#include "sections.h"

namespace foucault::testing {
namespace {

const Material ferrite{0, 800};
const Material copper{5.8e7};

double largest_gap(const std::vector<Complex>& values, const std::vector<Complex>& expected) {
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    worst = std::max(worst, relative_gap(values[i], expected.at(i)));
  return worst;
}

/// A driver on a rod of ferrite, and a pick-up beside it.
SectionInspection cored_inspection(Random& random) {
  SectionInspection inspection = random_inspection(random);
  Probe& probe = inspection.setup.probe;
  probe.coils.push_back({"pick-up", 2 * mm, 3 * mm, mm, 80, 0, {7.5 * mm}});
  probe.cores.push_back({0, 2.8 * mm, 3 * mm, {}, ferrite});
  inspection.setup.scan = {{-5, 0.5}};
  return inspection;
}

/// I0 over I1, by the continued fraction of DLMF 10.33.1.
Complex bessel_ratio(Complex z) {
  Complex ratio = 0;
  for (int order = 400; order > 1; --order) ratio = 1.0 / (2.0 * order / z + ratio);
  return 2.0 / z + ratio;
}

/// What a rod adds to the impedance of a coil round it: Dodd and Deeds, J. Appl. Phys. 39 (1968).
Complex encircled_rod(const Coil& coil, const Layer& rod, double frequency_hz) {
  const Complex s(0, angular_frequency(frequency_hz));
  const double radius = rod.thickness;
  const double permeability = rod.material.relative_permeability;
  Complex sum = 0;
  for (double from = 1e-3; from < 12 / (coil.inner_radius - radius); from *= 1.3) {
    for (const GaussPoint& node : gauss_rule(12)) {
      const double k = from * (1 + 0.3 * node.position);
      double winding = 0;
      for (const GaussPoint& turn : gauss_rule(12)) {
        const double r = std::lerp(coil.inner_radius, coil.outer_radius, turn.position);
        winding += turn.weight * r * std::cyl_bessel_k(1, k * r);
      }
      winding *= coil.turns * std::sin(k * coil.height / 2) / (k * coil.height / 2);
      const Complex q = std::sqrt(k * k + s * mu0 * permeability * rod.material.conductivity);
      const Complex inner = q * bessel_ratio(q * radius) / permeability;
      const Complex reflection =
          (k * std::cyl_bessel_i(0, k * radius) - inner * std::cyl_bessel_i(1, k * radius)) /
          (k * std::cyl_bessel_k(0, k * radius) + inner * std::cyl_bessel_k(1, k * radius));
      sum += 0.3 * from * node.weight * winding * winding * reflection;
    }
  }
  return 2.0 * s * mu0 * sum;
}

}  // namespace

TEST_CASE("an encircled rod meets its closed form") {
  const Layer rod{3 * mm, GENERATE(Material{3e7}, Material{4e6, 80})};
  const Coil coil{"coil", 3.5 * mm, 4.5 * mm, 2 * mm, 100, 0.1};
  const Setup setup{{Geometry::tube, 0, {rod}}, {0, {coil}}, {{5e3}}};
  const Complex change = solve_section({setup}).base[0] - solve_section({in_air(setup)}).base[0];
  CHECK(relative_gap(change, encircled_rod(coil, rod, 5e3)) < 1e-5);
}

TEST_CASE("a defect in a rod is one in a tube whose bore is a pinhole") {
  const Material metal = GENERATE(Material{1e7}, Material{4e6, 80});
  const Probe probe{0, {{"coil", 3.5 * mm, 4.5 * mm, 2 * mm, 100, 0.1}}};
  const auto with_bore = [&](double bore) {
    return SectionInspection{{{Geometry::tube, bore, {{3 * mm - bore, metal}}}, probe, {{2e4}}, {{-2, 0, 1}}},
                             {rectangle(-0.5 * mm, 0.5 * mm, 2.2 * mm - bore, 3 * mm - bore)}};
  };
  const SectionInspection rod = with_bore(0);
  CHECK(scan_error(rod.setup, solve_section(rod).delta, solve_section(with_bore(0.01 * mm), 1e-4)) < 1e-3);
}

TEST_CASE("a core of air changes nothing, and neither does a tilt too small to matter") {
  Random random(21, GENERATE(range(0, 4)));
  const SectionInspection plain = [&] {
    SectionInspection inspection = random_inspection(random);
    inspection.setup.probe.sensors = {{"sensor", mm, 0.5 * mm, {0.7 * mm}}};
    return inspection;
  }();
  const Response expected = solve_section(plain, 1e-4);
  SectionInspection other = plain;
  other.setup.probe.cores = {{0, 2 * mm, 3 * mm, {0, mm * (plain.setup.specimen.is_endless() ? 1 : 0)}}};
  CHECK(solve_section(other, 1e-4).delta == expected.delta);
  // These take every step of the general paths.
  if (plain.setup.specimen.is_endless()) other.setup.probe.tilt = 1e-9;
  other.setup.probe.cores.front().material = {0, 1 + 1e-9};
  const Response response = solve_section(other, 1e-4);
  CHECK(scan_error(plain.setup, response.delta, expected) < 1e-4);
  CHECK(largest_gap(response.base, expected.base) < 1e-5);
}

TEST_CASE("a core at one position is a feature in its place") {
  Random random(22, GENERATE(range(0, 4)));
  SectionInspection cored = random_inspection(random);
  cored.setup.scan = {{0}};
  const bool is_planar = cored.setup.specimen.is_endless();
  const Material material = random.below(2) == 0 ? ferrite : copper;
  SectionInspection fixed = cored;
  cored.setup.probe.cores = {{is_planar ? 0 : mm, 2.5 * mm, 3 * mm, {}, material}};
  fixed.setup.specimen.features = {
      {"core", is_planar ? rectangle(-2.5 * mm, 2.5 * mm, -3.5 * mm, -0.5 * mm, material)
                         : rectangle(-1.5 * mm, 1.5 * mm, -3.5 * mm, -2 * mm, material)}};
  const Response response = solve_section(cored);
  const Response expected = solve_section(fixed, 1e-4);
  CHECK(largest_gap(response.delta, expected.delta) < 1e-3);
  CHECK(largest_gap(response.base, expected.base) < 2e-4);
}

TEST_CASE("the cores' modes give what meshing them at each position does") {
  Random random(23, GENERATE(range(0, 4)));
  SectionInspection inspection = cored_inspection(random);
  Setup& setup = inspection.setup;
  if (setup.specimen.is_endless()) {
    setup.probe.tilt = 4 * degree;
    setup.probe.cores.push_back({0, 3 * mm, mm, {mm, -4.5 * mm}, ferrite});
  } else {
    setup.probe.cores.push_back({7 * mm, 8 * mm, 4 * mm, {mm}, copper});
  }
  if (random.below(2) == 0) setup.specimen.features = {{"window", rectangle(-9 * mm, -4 * mm, 0, 2 * mm)}};
  const Response response = solve_section(inspection);
  // Air that stands out of the layers changes nothing, but rules the modes out.
  inspection.defects.push_back(rectangle(15 * mm, 16 * mm, -0.2 * mm, -0.1 * mm));
  const Response expected = solve_section(inspection);
  CHECK(scan_error(setup, response.delta, expected) < 1e-3);
  CHECK(largest_gap(response.base, expected.base) < 1e-3);
}

TEST_CASE("driver and pick-up can swap, with cores and tilt") {
  Random random(24, GENERATE(range(0, 3)));
  SectionInspection inspection = cored_inspection(random);
  Probe& probe = inspection.setup.probe;
  if (inspection.setup.specimen.is_endless()) {
    probe.tilt = -7 * degree;
    probe.coils[1].axis = Axis::x;
  }
  const Response forth = solve_section(inspection);
  std::swap(probe.coils[0].current, probe.coils[1].current);
  const Response back = solve_section(inspection);
  for (const std::size_t position : {0, 2}) {
    CHECK(relative_gap(forth.delta[position + 1], back.delta[position]) < 1e-3);
    CHECK(relative_gap(forth.base[position + 1], back.base[position]) < 1e-4);
  }
}

TEST_CASE("a probe beyond the layers reads what its mirror image does before them") {
  SectionInspection near = simple_inspection(Geometry::planar, {2e7}, 5e4);
  near.setup.specimen.layers.push_back({mm, {3e6, 20}});
  near.setup.probe.coils.push_back({"pick-up", mm, 2 * mm, mm, 80, 0, {mm, -4.8 * mm}});
  near.defects = {rectangle(-mm, 0.5 * mm, 0, 1.2 * mm)};
  SectionInspection beyond = near;
  std::ranges::reverse(beyond.setup.specimen.layers);
  for (Coil& coil : beyond.setup.probe.coils) coil.place.y = -4 * mm - coil.place.y - coil.height;
  beyond.defects = {rectangle(-mm, 0.5 * mm, 1.8 * mm, 3 * mm)};
  const Response expected = solve_section(near, 1e-4);
  const Response response = solve_section(beyond);
  CHECK(scan_error(near.setup, response.delta, expected) < 1e-3);
  CHECK(largest_gap(response.base, expected.base) < 1e-6);
}

TEST_CASE("a tangential coil is an upright one turned by a right angle") {
  Setup setup{
      {Geometry::planar, 0, {{2 * mm, {2e7}}}}, {mm, {{"coil", mm, 2 * mm, 3 * mm, 50, 0.1}}}, {{1e4}}};
  setup.probe.sensors = {{"sensor", 0.1 * mm, 0.1 * mm, {0, 1.95 * mm}}};
  setup.probe.coils[0].axis = Axis::x;
  const Response tangential = solve_section({in_air(setup)});
  setup.probe.coils[0].axis.reset();
  setup.probe.sensors[0].place.y = 1.45 * mm;
  const Response upright = solve_section({in_air(setup)});
  CHECK(relative_gap(tangential.base[0], upright.base[0]) < 1e-5);
  CHECK(relative_gap(tangential.base[1], upright.base[2]) < 1e-5);  // Bx, and By
}

TEST_CASE("the loss in a picture is what the probe's resistance says, with a shield or round a rod") {
  SectionInspection inspection = simple_inspection(GENERATE(Geometry::planar, Geometry::tube), {2e7}, 1e4);
  Setup& setup = inspection.setup;
  setup.scan = {{0}};
  setup.probe.cores = {{2.2 * mm, 2.8 * mm, 2 * mm, {}, copper}};
  if (setup.specimen.is_endless())
    setup.probe.tilt = 5 * degree;
  else
    setup.specimen.tube_inner_radius = 0;
  const FieldMap map = section_method.make(1e-5)->fields(inspection, 1e4, 0, 0);
  double loss = 0;
  for (std::size_t i = 0; i < map.cells.size(); i += 3) {
    const auto corner = [&](std::size_t n) { return map.samples[map.cells[i + n]]; };
    const auto place = [&](std::size_t n) { return Complex(corner(n).position[0], corner(n).position[1]); };
    const double area = std::abs((std::conj(place(1) - place(0)) * (place(2) - place(0))).imag()) / 2;
    for (std::size_t n = 0; n < 3; ++n)
      loss +=
          area / 3 * corner(n).loss_density * (setup.specimen.is_endless() ? 1 : 2 * pi * place(n).imag());
  }
  const double current = setup.probe.coils[0].current;
  CHECK(loss == Approx(solve_section(inspection).base[0].real() * current * current / 2).epsilon(0.01));
}

TEST_CASE("derivatives by a core's numbers are smooth") {
  Random random(25, GENERATE(range(0, 2)));
  const SectionInspection centre = cored_inspection(random);
  const auto changed = [&](double share) {
    SectionInspection other = centre;
    Core& core = other.setup.probe.cores.front();
    core.outer_radius *= 1 + share;
    core.material.relative_permeability *= 1 + share;
    other.setup.probe.lift_off *= 1 + share;
    return other;
  };
  const std::vector<Inspection> nearby{changed(1e-4)};
  const std::vector<Response> close = section_method.make(1e-3)->solve_nearby(centre, nearby);
  const Response above = solve_section(changed(0.02), 1e-4);
  const Response below = solve_section(changed(-0.02), 1e-4);
  for (const auto part : {&Response::base, &Response::delta})
    CHECK(relative_gap(((close[1].*part)[2] - (close[0].*part)[2]) / 1e-4,
                       ((above.*part)[2] - (below.*part)[2]) / 0.04) < 0.02);
}

}  // namespace foucault::testing
