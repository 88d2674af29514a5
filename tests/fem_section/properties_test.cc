#include <algorithm>

#include "sections.h"

namespace foucault::testing {

TEST_CASE("swapping driver and pick-up leaves the transfer impedance") {
  Random random(1, GENERATE(range(0, 6)));
  SectionInspection forward = random_inspection(random);
  forward.setup.probe.coils.push_back({"other", 1 * mm, 2.5 * mm, 1 * mm, 80, 0, {7 * mm}});
  SectionInspection backward = forward;
  std::swap(backward.setup.probe.coils[0].current, backward.setup.probe.coils[1].current);
  const Response there = solve_section(forward);
  const Response back = solve_section(backward);
  for (std::size_t i = 0; i < there.delta.size(); i += 2) {
    CHECK(relative_gap(there.base[i + 1], back.base[i]) < 1e-6);
    CHECK(relative_gap(there.delta[i + 1], back.delta[i]) < 1e-6);
  }
}

TEST_CASE("a mirrored defect gives the mirrored scan") {
  Random random(2, GENERATE(range(0, 6)));
  const SectionInspection inspection = random_inspection(random);
  SectionInspection mirrored = inspection;
  for (SectionPoint& vertex : mirrored.defects[0].polygon) vertex.x *= -1;
  const Response original = solve_section(inspection);
  std::vector<Complex> reversed = solve_section(mirrored).delta;
  CHECK(scan_error(inspection.setup, reversed, original) > 1e-2);
  std::ranges::reverse(reversed);
  CHECK(scan_error(inspection.setup, reversed, original) < 1e-3);
}

TEST_CASE("only the distance between probe and defect counts") {
  Random random(3, GENERATE(range(0, 6)));
  const SectionInspection inspection = random_inspection(random);
  Inspection moved = shifted(inspection, 0.75);
  for (double& x_mm : moved.setup.scan.x_mm) x_mm += 750;
  CHECK(scan_error(inspection.setup, solve_section(moved).delta, solve_section(inspection)) < 1e-4);

  const std::vector<double> shifts{-2 * mm, 0.3 * mm, 25 * mm};
  const std::vector<Response> together = section_method.make(1e-3)->solve_shifted(inspection, shifts);
  for (std::size_t i = 0; i < shifts.size(); ++i)
    CHECK(scan_error(inspection.setup, together[i].delta,
                     solve_section(shifted(inspection, shifts[i]), 1e-4)) < 1e-3);
}

TEST_CASE("an inclusion of the host metal gives no signal, and one nearly so a signal in proportion") {
  Random random(4, GENERATE(range(0, 4)));
  SectionInspection inspection = random_inspection(random);
  const auto signal_with_conductivity_times = [&](double factor) {
    inspection.defects[0].material = inspection.setup.specimen.layers[0].material;
    inspection.defects[0].material.conductivity *= factor;
    return solve_section(inspection).delta[1];
  };
  CHECK(signal_with_conductivity_times(1) == 0.0);
  CHECK(relative_gap(signal_with_conductivity_times(1 + 1e-4),
                     100.0 * signal_with_conductivity_times(1 + 1e-6)) < 2e-3);
}

TEST_CASE("impedance does not depend on the current, and a conductor adds resistance and takes reactance") {
  SectionInspection inspection = simple_inspection(GENERATE(Geometry::planar, Geometry::tube), {3e7}, 1e4);
  SectionInspection in_air = inspection;
  in_air.setup.specimen.layers.clear();
  const Complex air = solve_section(in_air).base[0];
  inspection.defects = {rectangle(0, mm, 0, mm)};
  const Response once = solve_section(inspection);
  CHECK(air.real() == 0);
  CHECK(air.imag() > 0);
  CHECK(once.base[0].real() > 0);
  CHECK(once.base[0].imag() < air.imag());
  inspection.setup.probe.coils[0].current *= 2;
  const Response twice = solve_section(inspection);
  CHECK(relative_gap(twice.base[0], once.base[0]) < 1e-12);
  CHECK(relative_gap(twice.delta[0], once.delta[0]) < 1e-12);
}

TEST_CASE("a result does not depend on what the solver solved before") {
  Random random(5);
  const auto solver = section_method.make(1e-3);
  const SectionInspection inspection = random_inspection(random);
  SectionInspection other = inspection;
  other.defects = {rectangle(-9 * mm, 9 * mm, -0.3 * mm, 0, {1e6, 3})};
  solver->solve(other);
  solver->solve(shifted(inspection, 30 * mm));
  CHECK(solver->solve(inspection).delta == solve_section(inspection).delta);
}

TEST_CASE("a cross-check at the same tolerance shares neither mesh nor incident field, and agrees") {
  Random random(8, GENERATE(range(0, 4)));
  const SectionInspection inspection = random_inspection(random);
  const Response first = solve_section(inspection);
  const Response second = section_method.make(1e-3)->cross_check(inspection, std::array{0.0}).front();
  CHECK(second.unknowns != first.unknowns);
  CHECK(second.base != first.base);
  CHECK(relative_gap(second.base[0], first.base[0]) < 1e-6);
  CHECK(scan_error(inspection.setup, first.delta, second) < 1e-3);
}

TEST_CASE("a defect in two overlapping pieces is the defect in one") {
  SectionInspection whole = simple_inspection(Geometry::planar, {1e7, 50}, 300);
  whole.defects = {rectangle(-2 * mm, 2 * mm, 0.5 * mm, 1.5 * mm)};
  SectionInspection pieces = whole;
  pieces.defects = {rectangle(-2 * mm, mm, 0.5 * mm, 1.5 * mm),
                    rectangle(0, 2 * mm, 0.5 * mm, 1.5 * mm),
                    {{{}, Ellipse{{0.2 * mm, mm}, 1.5 * mm, 0.3 * mm, 0.1}}},
                    {{{}, Ellipse{{-mm, mm}, 0.4 * mm, 0.4 * mm}}}};
  CHECK(scan_error(whole.setup, solve_section(pieces).delta, solve_section(whole)) < 1e-3);
}

TEST_CASE("a small circle may graze a long flat ellipse, whichever comes first") {
  SectionInspection inspection = simple_inspection(Geometry::planar, {1e7}, 1e3);
  inspection.defects = {{{{}, Ellipse{{-0.8 * mm, 0.0459 * mm}, 0.0447 * mm, 0.0447 * mm}}},
                        {{{}, Ellipse{{0, 0.0452 * mm}, 20.4 * mm, 0.0452 * mm}}}};
  const Response circle_first = solve_section(inspection);
  std::swap(inspection.defects[0], inspection.defects[1]);
  CHECK(scan_error(inspection.setup, solve_section(inspection).delta, circle_first) < 1e-3);
}

TEST_CASE("an ellipse that touches the surface keeps the sliver of metal that shields it") {
  SectionInspection inspection = simple_inspection(Geometry::planar, {2e7}, 1e6);
  inspection.defects = {{{{}, Ellipse{{0, 0.5 * mm}, 5 * mm, 0.5 * mm}}}};
  CHECK(scan_error(inspection.setup, solve_section(inspection).delta, solve_section(inspection, 3e-5)) <
        1e-3);
}

TEST_CASE("a long scan over a pointed void in a thin skin equals its positions solved few at a time") {
  SectionInspection inspection = simple_inspection(Geometry::planar, {}, 9e6);
  inspection.setup.specimen.layers = {{3.3 * mm, {1.9e6, 200}}, {19 * mm, {1.3e5, 18}}};
  inspection.defects = {{{{{0, 0}, {10 * mm, 17.7 * mm}, {-9.6 * mm, 14.2 * mm}}}}};
  const Response few = solve_section(inspection, 1e-4);
  for (int i = 5; i < 15; ++i) inspection.setup.scan.x_mm.push_back(i);
  std::vector<Complex> many = solve_section(inspection, 1e-4).delta;
  many.resize(few.delta.size());
  inspection.setup.scan.x_mm.resize(few.delta.size());
  CHECK(scan_error(inspection.setup, many, few) < 1e-4);
}

TEST_CASE("a speck of iron behind the wall keeps its digits beside a speck in the probe's full field") {
  SectionInspection inspection{
      {{Geometry::planar,
        0,
        {{0.3383 * mm, {2.358e6}}, {0.9547 * mm, {1.362e5, 2}}, {0.035 * mm, {2.4e5, 55}}}},
       {0.03 * mm, {{"driver", 0.7 * mm, 1.126 * mm, 0.3 * mm, 100, 0.1}}},
       {{11650}}},
      {rectangle(1.09 * mm, 1.14 * mm, 0, 0.05 * mm, {7e5}),
       rectangle(-0.09 * mm, -0.04 * mm, 1.328 * mm, 1.374 * mm, {8e6, 2695})}};
  inspection.setup.scan.x_mm.clear();
  for (int i = -7; i <= 7; ++i) inspection.setup.scan.x_mm.push_back(0.563 * i);
  CHECK(scan_error(inspection.setup, solve_section(inspection).delta, solve_section(inspection, 2e-5)) <
        5e-4);
}

TEST_CASE("nearby responses give the derivatives of finite differences") {
  Random random(6, GENERATE(range(0, 4)));
  SectionInspection centre = random_inspection(random);
  centre.defects.push_back(
      {{{}, Ellipse{{3 * mm, 1.9 * mm}, 0.8 * mm, 0.5 * mm}}});  // it breaks the far face
  const std::vector<std::function<void(SectionInspection&, double)>> changes{
      [](SectionInspection& inspection, double step) {
        inspection.defects = bodies_as<CrossSection>(shifted(inspection, step * mm).defects);
      },
      [](SectionInspection& inspection, double step) { inspection.defects[0].polygon[2].depth -= step * mm; },
      [](SectionInspection& inspection, double step) {
        inspection.defects[1].ellipse->half_height += step * mm;
      },
      [](SectionInspection& inspection, double step) {
        inspection.setup.probe.coils[0].outer_radius += step * mm;
      },
      [](SectionInspection& inspection, double step) {
        inspection.setup.specimen.layers[0].material.conductivity *= 1 + step;
      },
      [](SectionInspection& inspection, double step) {
        inspection.setup.specimen.layers[0].thickness += step * mm;
      }};
  const auto changed = [&](std::size_t change, double step) {
    SectionInspection inspection = centre;
    changes[change](inspection, step);
    return inspection;
  };
  std::vector<Inspection> nearby;
  for (std::size_t i = 0; i < changes.size(); ++i) nearby.push_back(changed(i, 1e-4));
  const std::vector<Response> responses = section_method.make(1e-3)->solve_nearby(centre, nearby);
  const double peak =
      std::abs(std::ranges::max(responses[0].delta, {}, [](Complex z) { return std::abs(z); }));
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Response above = solve_section(changed(i, 0.02), 1e-4);
    const Response below = solve_section(changed(i, -0.02), 1e-4);
    for (std::size_t n = 0; n < above.delta.size(); ++n) {
      const Complex expected = (above.delta[n] - below.delta[n]) / 0.04;
      CAPTURE(i, n);
      CHECK(std::abs((responses[i + 1].delta[n] - responses[0].delta[n]) / 1e-4 - expected) <
            0.01 * (std::abs(expected) + peak));
    }
  }
}

}  // namespace foucault::testing
