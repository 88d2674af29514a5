#include "foucault/fem/section/mesh/singularity.h"
#include "foucault/fem/section/system/radial_rule.h"
#include "foucault/fem/section/system/symmetric_solution.h"
#include "foucault/support/dense/factorisations.h"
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
                                  {"pickup", 8 * mm, 9.5 * mm, 3 * mm, 100, 0, {70 * mm}}};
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
  SymmetricMatrix matrix{.stages = {0, 1, 2}};
  std::ranges::copy(std::vector<Complex>{{4, 1}, {1, 0.5}, {1, 2}},
                    matrix.add_block(std::array{0, 1}).begin());
  std::ranges::copy(std::vector<Complex>{2, {-1, 0.2}, 5}, matrix.add_block(std::array{1, 2}).begin());
  const Eigen::Vector3cd right_side(Complex(1, 2), Complex(0, -1), Complex(3, 0));
  // In two groups, whose sum it is.
  SymmetricSolution solved(
      matrix, {{{1, 0}, ComplexRows{{right_side[1]}, {right_side[0]}}}, {{2}, ComplexRows{{right_side[2]}}}});
  Eigen::VectorXcd solution = solved.combined(Eigen::Vector2cd::Ones());
  CHECK(std::abs(Complex(4, 1) * solution[0] + Complex(1, 0.5) * solution[1] - Complex(1, 2)) < 1e-14);
  CHECK(relative_gap(solved.inverse_form().sum(), right_side.cwiseProduct(solution).sum()) < 1e-14);
  CHECK(relative_gap(solved.row(0).sum(), solution[0]) < 1e-14);
  solution[1] *= 1 + 1e-7;
  CHECK(mentions(failure_of([&] { check_residual(matrix, solution, right_side); }), "residual"));
}

TEST_CASE("fronts of any size and grouping solve as a dense matrix does") {
  using namespace section;
  Random random(11, GENERATE(range(0, 30)));
  const int size = 5 + static_cast<int>(random.below(150));
  const auto any_number = [&] { return Complex(random.normal(), random.normal()); };
  SymmetricMatrix matrix{.stages = {0}};
  while (matrix.size() < size) matrix.stages.push_back(matrix.stages.back() + (random.below(3) == 0 ? 1 : 0));
  Eigen::MatrixXcd dense = Eigen::MatrixXcd::Zero(size, size);
  for (int block = 0; block < size / 4; ++block) {
    std::vector<int> unknowns;
    for (int i = 0; i < size; ++i)
      if (random.below(size) < 5) unknowns.push_back(i);
    auto value = matrix.add_block(unknowns).begin();
    for (auto j = unknowns.begin(); j != unknowns.end(); ++j)
      for (auto i = j; i != unknowns.end(); ++i, ++value) {
        *value = any_number() + (i == j ? 30.0 : 0.0);
        dense(*i, *j) += *value;
        dense(*j, *i) = dense(*i, *j);
      }
  }
  const int columns = 1 + static_cast<int>(random.below(9));
  SparseRows loads{.values = ComplexRows::NullaryExpr((size + 6) / 7, columns, any_number)};
  Eigen::MatrixXcd right_sides = Eigen::MatrixXcd::Zero(size, columns);
  for (int i = 0; i < size; i += 7) {
    loads.rows.push_back(i);
    if (dense(i, i) != 0.0) right_sides.row(i) = loads.values.row(i / 7);
  }
  for (int i = 0; i < size; ++i)
    if (dense(i, i) == 0.0) dense(i, i) = 1;  // it is in no block, and so held at 0

  const Eigen::MatrixXcd expected = Lu<Complex>(dense).solve(right_sides);
  SymmetricSolution solved(matrix, {loads});
  CHECK((solved.inverse_form() - transposed_times(right_sides, expected)).norm() < 1e-13);
  double worst = 0;
  for (int i = 0; i < size; ++i) worst = std::max(worst, (solved.row(i) - expected.row(i)).norm());
  CHECK(worst < 1e-14);
}

TEST_CASE("the rule of a tube's wide cell integrates 1/r") {
  Random random(7, GENERATE(range(0, 20)));
  std::array<double, 3> radii{1, random.log_uniform(1.01, 1e6), random.log_uniform(4, 1e6)};
  // The integral over the reference triangle is the second divided difference of r log r.
  double exact = 0;
  for (int i = 0; i < 3; ++i)
    exact +=
        radii[i] * std::log(radii[i]) / ((radii[i] - radii[(i + 1) % 3]) * (radii[i] - radii[(i + 2) % 3]));
  std::rotate(radii.begin(), radii.begin() + random.below(3), radii.end());
  const section::TriangleRule rule = section::radial_rule(radii, 5);
  double sum = 0;
  for (std::size_t i = 0; i < rule.points.size(); ++i)
    sum += rule.weights[i] / (radii[0] + rule.points[i].real() * (radii[1] - radii[0]) +
                              rule.points[i].imag() * (radii[2] - radii[0]));
  CHECK(sum == Approx(exact).epsilon(1e-6));
}

TEST_CASE("a long void in a strongly magnetic tube reads as an independent solver has it") {
  const SectionInspection inspection{
      {{Geometry::tube,
        2.317 * mm,
        {{0.8716 * mm, {753500, 1049}}, {0.0242 * mm, {1.519e7, 1525}}, {0.5358 * mm, {1.651e6}}}},
       {0.133 * mm,
        {{"driver", 1.0512 * mm, 2.184 * mm, 0.3167 * mm, 100, 0.1},
         {"pickup", 1.3548 * mm, 2.184 * mm, 1.166 * mm, 100, 0, {4.8048 * mm}}}},
       {{40.11}},
       {{-4.368}}},
      {rectangle(-7.301532 * mm, 4.155732 * mm, 0.24738048 * mm, 1.30252007 * mm)}};
  // A Gauss rule in the far cells leaves 1.5e-3.
  CHECK(relative_gap(solve_section(inspection).delta[1], {1.16175e-8, 5.61323e-8}) < 3e-4);
}

TEST_CASE("a tolerance out of reach is an error, not a number") {
  SectionInspection inspection = simple_inspection(Geometry::planar, {1e7}, 1e3);
  inspection.defects = {rectangle(0, mm, 0, mm)};
  CHECK(mentions(failure_of([&] { solve_section(inspection, 1e-13); }), "cannot reach the tolerance"));
}

}  // namespace foucault::testing
