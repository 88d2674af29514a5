#include "../fem_section/sections.h"
#include "foucault/fem/nonlinear/nonlinear_solver.h"
#include "foucault/fem/nonlinear/scan/station.h"

namespace foucault::testing {
namespace {

const BhCurve soft_steel{
    {{0, 0}, {200, 0.1}, {400, 0.6}, {700, 1.1}, {1500, 1.45}, {5000, 1.7}, {30000, 2.0}}};

/// A coil, a pick-up and a sensor by a wall with a groove in its far side.
Inspection grooved(Geometry geometry, const Material& steel, double frequency_hz, double current) {
  SectionInspection inspection = simple_inspection(geometry, steel, frequency_hz);
  Probe& probe = inspection.setup.probe;
  probe.coils[0].current = current;
  probe.coils.push_back(
      {"pickup", 2 * mm, 3 * mm, 1 * mm, 20, 0, {2 * mm, geometry == Geometry::tube ? 0 : 2 * mm}});
  probe.sensors.push_back({"hall", 0.6 * mm, 0.4 * mm, {-1.5 * mm}});
  inspection.setup.scan.x_mm = {-2, 1};
  inspection.defects = {rectangle(-mm, mm, 1 * mm, 2 * mm)};
  return inspection;
}

Response solve_nonlinear(const Inspection& inspection, double tolerance = 1e-2) {
  return nonlinear_method.make(tolerance)->solve(inspection);
}

void check_agreement(const Setup& setup, const Response& response, const Response& exact, double tolerance) {
  CHECK(scan_error(setup, response.delta, exact) < tolerance);
  CHECK(scan_error(setup, response.base, {exact.base, exact.base}) < tolerance);
}

/// The readings of one of a response's frequencies.
Response frequency_of(const Response& response, std::size_t index, std::size_t count) {
  const std::size_t size = response.base.size() / count;
  return {{&response.base[index * size], &response.base[index * size] + size},
          {&response.delta[index * size], &response.delta[index * size] + size}};
}

}  // namespace

TEST_CASE("a straight curve gives the linear solver's result, and no third harmonic") {
  const Geometry geometry = GENERATE(Geometry::planar, Geometry::tube);
  Inspection linear = grooved(geometry, {5e6, 100}, 300, 5);
  // A core, and a conducting ring that is cut off from the wall.
  linear.setup.probe.cores.push_back({0, 1.5 * mm, 2 * mm, {}, {0, 500}});
  if (geometry == Geometry::planar) linear.setup.probe.sensors[0].place.x = -2.2 * mm;
  linear.setup.specimen.features.push_back({"ring", rectangle(0, 4 * mm, 2.5 * mm, 4 * mm, {3e7, 1})});
  Inspection curved = linear;
  curved.setup.specimen.layers[0].material.law = BhCurve{{{0, 0}, {1e7, 1e9 * mu0}}};
  curved.setup.probe.cores[0].material.law = BhCurve{{{0, 0}, {1e7, 5e9 * mu0}}};
  curved.setup.drive = {{300, 900}, {{300, 1}, {300, 3}}};
  const Response response = solve_nonlinear(curved, 3e-3);
  const Response exact = solve_section(linear, 1e-4);
  check_agreement(linear.setup, frequency_of(response, 0, 2), exact, 3e-3);
  const Response third = frequency_of(response, 1, 2);
  for (std::size_t i = 0; i < third.base.size(); ++i)
    CHECK(std::abs(third.base[i]) < 1e-7 * std::abs(exact.base[i]));
}

TEST_CASE("a small drive meets the initial permeability") {
  const Geometry geometry = GENERATE(Geometry::planar, Geometry::tube);
  // With hysteresis that is 1 + χ / (1 - αχ), where χ = c Ms / 3a.
  const double reversible = 0.2 * 1.6e6 / 3300;
  const bool lags = GENERATE(false, true);
  const Inspection linear = grooved(
      geometry, {5e6, lags ? 1 + reversible / (1 - 1.6e-3 * reversible) : 0.1 / 200 / mu0}, 100, 1e-5);
  Inspection curved = linear;
  curved.setup.specimen.layers[0].material.law =
      lags ? MagneticLaw(JilesAtherton{1.6e6, 1100, 400, 0.2, 1.6e-3}) : MagneticLaw(soft_steel);
  check_agreement(linear.setup, solve_nonlinear(curved), solve_section(linear, 1e-4), 1e-2);
}

TEST_CASE("a steady field is that of a very low frequency") {
  const Geometry geometry = GENERATE(Geometry::planar, Geometry::tube);
  const Inspection slow = grooved(geometry, {0, 200}, 1e-3, 2);
  Inspection steady = slow;
  std::swap(steady.setup.probe.coils[0].current, steady.setup.probe.coils[0].bias);
  steady.setup.drive = {{0}};
  Response exact = solve_section(slow, 1e-4);
  for (std::size_t i = 0; i < exact.base.size(); ++i)
    if (i % 4 < 2) exact.base[i] = exact.delta[i] = 0;  // coils read no voltage
  check_agreement(steady.setup, solve_nonlinear(steady, 3e-3), exact, 3e-3);
}

TEST_CASE("the fast path for a small signal on a bias agrees with harmonic balance") {
  const Geometry geometry = GENERATE(Geometry::planar, Geometry::tube);
  // The larger drive is too large for it, which it must notice.
  Inspection fast = grooved(geometry, {5e6, 1000, soft_steel}, 200, GENERATE(0.02, 6.0));
  fast.setup.probe.coils[0].bias = 12;
  Inspection full = fast;
  full.setup.drive = {{200, 400}, {{200, 1}, {200, 2}}};
  const Response response = solve_nonlinear(fast);
  check_agreement(fast.setup, response, frequency_of(solve_nonlinear(full), 0, 2), 1.5e-2);
}

TEST_CASE("the power supplied is the eddy loss plus the area of the loops") {
  const Geometry geometry = GENERATE(Geometry::planar, Geometry::tube);
  constexpr double current = 10;
  Inspection inspection =
      grooved(geometry, {2e6, 1500, JilesAtherton{1.6e6, 1100, 400, 0.2, 1.6e-3}}, 300, current);
  inspection.setup.drive = {{300, 900}, {{300, 1}, {300, 3}}};
  inspection.setup.scan.x_mm = {1};
  inspection.defects.clear();
  if (Specimen& specimen = inspection.setup.specimen; geometry == Geometry::planar) {
    // A bar, as an endless plate carries flux and loss beyond the picture.
    specimen.features = {{"bar", rectangle(-10 * mm, 14 * mm, 0, 2 * mm, specimen.layers[0].material)}};
    specimen.layers[0].material = {};
  }
  const double supplied = solve_nonlinear(inspection, 3e-3).base[0].real() * current * current / 2;
  const FieldMap map = nonlinear_method.make(1e-3)->fields(inspection, 300.0, mm, 0);
  const auto integral = [&](const auto& density) {
    double sum = 0;
    for (std::size_t i = 0; i < map.cells.size(); i += 3) {
      std::array<Complex, 3> corners;
      std::array<double, 3> values{};
      for (int k = 0; k < 3; ++k) {
        const std::array<double, 3>& place = map.samples[map.cells[i + k]].position;
        corners[k] = {place[0], place[1]};
        values[k] = density(map.cells[i + k]) * (geometry == Geometry::tube ? 2 * pi * place[1] : 1);
      }
      // This blend of the two means follows an exponential far better than either.
      sum += std::abs((std::conj(corners[1] - corners[0]) * (corners[2] - corners[0])).imag()) / 2 *
             ((values[0] + values[1] + values[2]) / 12 + 0.75 * std::cbrt(values[0] * values[1] * values[2]));
    }
    return sum;
  };
  const double eddy = integral([&](std::size_t i) { return map.samples[i].loss_density; });
  const double loops = integral([&](std::size_t i) { return map.magnetisation[i].hysteresis_loss; });
  CHECK(std::min(eddy, loops) > 0.1 * supplied);
  CHECK(eddy + loops == Approx(supplied).epsilon(0.02));
}

TEST_CASE("nearby inspections give smooth derivatives in saturated steel") {
  const auto with_depth = [](double depth) {
    Inspection inspection = grooved(Geometry::planar, {5e6, 1000, soft_steel}, 50, 40);
    inspection.defects = {rectangle(-mm, mm, 2 * mm - depth, 2 * mm)};
    return inspection;
  };
  const std::unique_ptr<Solver> solver = nonlinear_method.make(1e-2);
  const std::vector<Response> close =
      solver->solve_nearby(with_depth(mm), std::array{with_depth(1.0001 * mm)});
  const Response above = solve_nonlinear(with_depth(1.04 * mm), 2e-3);
  const Response below = solve_nonlinear(with_depth(0.96 * mm), 2e-3);
  Response slope = above;
  std::vector<Complex> quotient;
  for (std::size_t i = 0; i < slope.delta.size(); ++i) {
    slope.delta[i] = (above.delta[i] - below.delta[i]) / 0.08;
    quotient.push_back((close[1].delta[i] - close[0].delta[i]) / 1e-4);
  }
  CHECK(scan_error(with_depth(mm).setup, quotient, slope) < 0.05);
}

TEST_CASE("the influence that guides the mesh foresees what more current does to a third harmonic") {
  using namespace nonlinear;
  Inspection inspection = grooved(Geometry::tube, {5e6, 1000, soft_steel}, 300, 40);
  inspection.setup.probe.coils[0].bias = GENERATE(0.0, 10.0);
  inspection.defects.clear();
  const Layout layout(inspection, 300);
  constexpr double more = 0.01;  // A
  inspection.setup.probe.coils[0].current += more;
  const Task task{300, {3}, {1e-2}};
  const Yardstick none(task, layout);
  Workspaces workspaces;
  Station station(task, layout, 0, none, workspaces);
  station.polish(none);
  constexpr int pickup = 1;
  const Complex change =
      (station.nearby(Layout(inspection, 300), none).signal - station.readings().signal)(3, pickup);

  const Rung& rung = station.rung();
  const Space space(rung.numbering);
  Balance balance(space, flawed, rung.period, false, rung.fields[flawed], workspaces[flawed]);
  const RealRows& weights = rung.numbering->weights();
  const RealRows reading = weights.col(pickup) * rung.period.wave(3, change / std::abs(change));
  // Each solve is rough, and the fundamental's answer dwarfs the harmonic's.
  RealRows influence = balance.influence(reading);
  influence += balance.influence(reading - balance.weights_of(influence));
  const RealRows source = more * weights.col(0) * rung.period.wave(1, 1);
  const double foreseen = influence.cwiseProduct(source).sum() * 2 / rung.period.samples();
  CHECK(foreseen / std::abs(change) == Approx(1).epsilon(0.02));
}

}  // namespace foucault::testing
