#include <cmath>
#include <fstream>
#include <map>

#include "foucault/fem/nonlinear/laws/curve_law.h"
#include "foucault/fem/nonlinear/laws/periodic_loop.h"
#include "foucault/support/numbers.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault::nonlinear {
namespace {

/// Those of Jiles and Atherton (1986).
constexpr JilesAtherton classic_steel{1.6e6, 1100, 400, 0.2, 1.6e-3};

/// Moves a state until H along x has a value.
void drive_to(const Hysteresis& law, double h, Hysteresis::State& state) {
  Hysteresis::Gains unused;
  Hysteresis::State next = state;
  for (int step = 0; step < 20; ++step) {
    const double miss = h - law.strength(next.field, law.flux(next)).x();
    next = law.advanced(state, next.field + Vector(miss, 0), unused);
  }
  state = next;
}

}  // namespace

TEST_CASE("any rising points give a curve that passes through them and rises smoothly") {
  Random random(GENERATE(range(0, 40)), 0);
  BhCurve curve{{{0, 0}}};
  for (std::size_t i = 0, count = 1 + random.below(12); i < count; ++i)
    curve.points.push_back({curve.points.back().h + random.log_uniform(1, 1e5),
                            curve.points.back().b + random.log_uniform(1e-3, 1.5)});
  const CurveLaw law(curve);
  const BhPoint last = curve.points.back();
  for (const auto& [h, b] : std::span(curve.points).subspan(1)) {
    CHECK(law.at(b).reluctivity * b == Approx(h).epsilon(1e-9));
    if (b < last.b) CHECK(law.at(std::nextafter(b, infinity)).slope == Approx(law.at(b).slope).epsilon(1e-4));
  }
  double least_slope = infinity;
  for (int i = 1; i <= 2000; ++i) least_slope = std::min(least_slope, law.at(last.b * i / 2000).slope);
  CHECK(least_slope > 0);
  CHECK(law.at(1e-12).slope == Approx(curve.points[1].h / curve.points[1].b).epsilon(1e-6));
  CHECK(law.at(last.b + 1).reluctivity * (last.b + 1) == Approx(last.h + 1 / mu0));
}

TEST_CASE("a settled loop is where stepping through many periods ends") {
  const Hysteresis law(classic_steel);
  const double bias = GENERATE(0.0, 0.9);
  constexpr int samples = 64;
  const auto field_at = [&](int i) {
    const double phase = 2 * pi * i / samples;
    return Vector(3000 * bias + 1500 * std::cos(phase), 400 * std::sin(phase));
  };
  Hysteresis::State state = law.relaxed_at(Vector::Zero());
  Hysteresis::Gains unused;
  std::vector<Vector> b(samples);
  std::vector<Vector> stepped(samples);
  for (int i = 0; i < 30 * samples; ++i) {
    state = law.advanced(state, field_at(i), unused);
    b[i % samples] = mu0 * law.flux(state);
    stepped[i % samples] = law.strength(state.field, law.flux(state));
  }
  b.resize(bias == 0 ? samples / 2 : samples);
  std::vector<Vector> h(b.size());
  PeriodicLoop loop(law, static_cast<int>(b.size()), bias == 0);
  REQUIRE(loop.follow(b, h));
  for (std::size_t i = 0; i < h.size(); ++i) CHECK((h[i] - stepped[i]).norm() < 0.1);

  // Newton's method rests on its derivative.
  std::vector<Vector> change(b.size());
  std::vector<Vector> foreseen(b.size());
  std::vector<Vector> moved(b.size());
  Random random(1, 0);
  for (Vector& each : change) each = {random.uniform(-1e-6, 1e-6), random.uniform(-1e-6, 1e-6)};
  loop.follow(b, h);
  loop.answer(change, foreseen);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] += change[i];
  REQUIRE(loop.follow(b, moved));
  for (std::size_t i = 0; i < h.size(); ++i)
    CHECK((moved[i] - h[i] - foreseen[i]).norm() < 0.01 * foreseen[i].norm() + 1e-6);
}

TEST_CASE("the hysteresis model meets three measured loops of a ferrite") {
  std::ifstream file(testing::project_file("../shared/measured/magnetic/mnzn-ferrite-loops.csv"));
  if (!file) SKIP_TEST("there is no ../shared folder with the third-party files");
  std::map<int, std::vector<BhPoint>> loops;
  std::string header;
  std::getline(file, header);
  char comma = 0;
  BhPoint point;
  for (int loop = 0, step = 0; file >> loop >> comma >> step >> comma >> point.h >> comma >> point.b;)
    loops[loop].push_back(point);
  REQUIRE(loops.size() == 3);

  // Szewczyk and Cheng's parameters for their equation 8, which is this form.
  const Hysteresis law({318000, 12.6, 22.9, 0.45, 4.9e-8});
  double squares = 0;
  double count = 0;
  for (const auto& [number, points] : loops) {
    Hysteresis::State state = law.relaxed_at(Vector::Zero());
    for (int round = 0; round < 6; ++round) {
      for (const auto& [h, b] : points) {
        drive_to(law, h, state);
        if (round < 5) continue;
        squares += std::pow(mu0 * law.flux(state).x() - b, 2);
        ++count;
      }
    }
  }
  CHECK(std::sqrt(squares / count) < 8e-3);
}

}  // namespace foucault::nonlinear
