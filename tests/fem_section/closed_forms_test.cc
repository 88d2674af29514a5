#include "foucault/fem/section/mesh/singularity.h"
#include "foucault/fem/section/system/symmetric_solver.h"
#include "sections.h"

namespace foucault::testing {

TEST_CASE("a very long defect reads as the sound specimen that it leaves") {
  const Geometry geometry = GENERATE(Geometry::planar, Geometry::tube);
  const auto [metal, frequency_hz] =
      GENERATE(std::pair(Material{2e7}, 4e3), std::pair(Material{5e6, 200}, 3e5));
  SectionInspection flawed = simple_inspection(geometry, metal, frequency_hz);
  flawed.setup.scan.x_mm = {0};
  SectionInspection sound = flawed;
  SECTION("metal lost from the surface") {
    flawed.defects = {rectangle(-0.4, 0.4, 0, 0.6 * mm)};
    sound.setup.specimen.layers = {{0.6 * mm, {}}, {1.4 * mm, metal}};
  }
  SECTION("a magnetic, conducting inclusion") {
    flawed.defects = {rectangle(-0.4, 0.4, 0, 0.6 * mm, {4e7, 3})};
    sound.setup.specimen.layers = {{0.6 * mm, {4e7, 3}}, {1.4 * mm, metal}};
  }
  SECTION("a deposit under the probe") {
    flawed.defects = {rectangle(-0.4, 0.4, -0.3 * mm, 0, {1e7, 2})};
    sound.setup.specimen.layers = {{0.3 * mm, {1e7, 2}}, {2 * mm, metal}};
    sound.setup.probe.lift_off -= 0.3 * mm;
    if (geometry == Geometry::tube) sound.setup.specimen.tube_inner_radius -= 0.3 * mm;
  }
  const Response response = solve_section(flawed);
  CHECK(relative_gap(response.delta[0], solve_section(sound).base[0] - response.base[0]) < 1e-3);
}

TEST_CASE("a remote-field pick-up keeps its digits where the wall cancels the direct field") {
  SectionInspection inspection = simple_inspection(Geometry::tube, {}, 1000);
  inspection.setup.specimen.tube_inner_radius = 10 * mm;
  inspection.setup.specimen.layers = {{2.8 * mm, {6e6, 100}}};
  inspection.setup.probe.coils = {{"exciter", 8 * mm, 9.5 * mm, 10 * mm, 100, 0.01},
                                  {"pickup", 8 * mm, 9.5 * mm, 3 * mm, 100, 0, 70 * mm}};
  // Maxwell's mutual inductance plus the Dodd-Deeds integral, in SciPy. It is 7e-4 of the voltage in air.
  CHECK(relative_gap(solve_section(inspection).base[1], {1.27045213e-8, -7.80757450e-9}) < 1e-6);
}

TEST_CASE("a small magnetic cylinder in air scatters as a dipole") {
  // Thin wires at ±a give B = μ0 I a / (π (a² + h²)) at a depth h between them.
  const double a = 10 * mm;
  const double h = 8 * mm;
  const double radius = 0.05 * mm;
  const double permeability = GENERATE(1.5, 5000.0);
  SectionInspection inspection{
      {{Geometry::planar}, {0, {{"wires", a - 1e-5, a + 1e-5, 2e-5, 1, 1}}}, {{50}}}};
  inspection.defects = {{{{}, Ellipse{{0, h - 1e-5}, radius, radius}}, {0, permeability}}};
  const double field = mu0 * a / (pi * (a * a + h * h));
  const double inductance =
      2 * pi * radius * radius * (permeability - 1) / (permeability + 1) * field * field / mu0;
  CHECK(relative_gap(solve_section(inspection, 1e-4).delta[0], {0, angular_frequency(50) * inductance}) <
        1e-4);
}

TEST_CASE("corner exponents match their closed forms") {
  using section::singular_exponent;
  CHECK(singular_exponent({{pi / 2, 1}, {1.5 * pi, 1e6}}) == Approx(2.0 / 3).epsilon(0.01));
  CHECK(singular_exponent({{pi, 1}, {pi, 100}}) == Approx(1).epsilon(0.01));
  // Kellogg's checkerboard.
  CHECK(singular_exponent({{pi / 2, 1}, {pi / 2, 400}, {pi / 2, 1}, {pi / 2, 400}}) ==
        Approx(4 / pi * std::atan(0.05)).epsilon(0.01));
}

TEST_CASE("a spoiled solution trips the residual check") {
  using namespace section;
  const SymmetricMatrix matrix{{0, 1, 3, 5}, {0, 0, 1, 2, 1}, {{4, 1}, {1, 0.5}, {3, 2}, {5, 0}, {-1, 0.2}}};
  const ComplexRows right_side{{Complex(1, 2)}, {Complex(0, -1)}, {Complex(3, 0)}};
  const SymmetricSolver solver(matrix);
  ComplexRows solution = solver.solve(right_side);
  CHECK(std::abs(Complex(4, 1) * solution(0, 0) + Complex(1, 0.5) * solution(1, 0) - Complex(1, 2)) < 1e-14);
  CHECK(relative_gap(solver.inverse_form(right_side)(0, 0), right_side.cwiseProduct(solution).sum()) < 1e-14);
  solution(1, 0) *= 1 + 1e-7;
  CHECK(mentions(failure_of([&] { check_residual(matrix, solution, right_side); }), "residual"));
}

TEST_CASE("a tolerance out of reach is an error, not a number") {
  SectionInspection inspection = simple_inspection(Geometry::planar, {1e7}, 1e3);
  inspection.defects = {rectangle(0, mm, 0, mm)};
  CHECK(mentions(failure_of([&] { solve_section(inspection, 1e-13); }), "cannot reach the tolerance"));
}

}  // namespace foucault::testing
