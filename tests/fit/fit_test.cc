#include <algorithm>

#include "foucault/inverse/fit/weighting.h"
#include "foucault/support/error.h"
#include "harness.h"
#include "toy_model.h"

using namespace foucault;
using namespace foucault::fit;
using namespace foucault::testing;

namespace {

bool has_doubt(const Fit& fit, std::string_view word) {
  return std::any_of(fit.doubts.begin(), fit.doubts.end(),
                     [&](const Doubt& doubt) { return word_for(doubt.kind) == word; });
}

}  // namespace

TEST_CASE("exact data give back their numbers with no first guess and no doubt") {
  const ToyModel model = crack_model();
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const std::vector truth{random.uniform(-14, 14), random.uniform(2.2, 7.8), random.uniform(0.2, 3)};
    const Fit fit = best_fit(model, model.scan(truth));
    for (std::size_t i = 0; i < truth.size(); ++i)
      CHECK(fit.estimates[i].value == Approx(truth[i]).margin(1e-3));
    CHECK(fit.doubts.empty());
  }
}

TEST_CASE("under white noise the intervals cover nine cases in ten") {
  const ToyModel model = crack_model();
  const double share = coverage(model, 200, [&](const auto& truth, Random& random) {
    return with_noise(model.scan(truth), 0.02, random);
  });
  CHECK(share > 0.86);  // three standard errors of 600 intervals
  CHECK(share < 0.95);
}

TEST_CASE("the intervals allow for errors that are far from white") {
  const ToyModel model = crack_model();
  SECTION("a gain and phase that change along the scan") {
    CHECK(coverage(model, 100, [&](const auto& truth, Random& random) {
            Signals signals = model.scan(truth);
            const auto draw = [&] { return 0.02 * Complex{random.normal(), random.normal()}; };
            const Complex a = draw(), b = draw(), c = draw();
            for (std::size_t i = 0; i < signals.delta.size(); ++i) {
              const double along = (signals.x_mm[i] - truth[0]) / truth[1];
              signals.delta[i] *= 1.0 + a + b * std::sin(2 * along) + c * std::cos(2 * along);
            }
            return with_noise(signals, 1e-3, random);
          }) > 0.8);
  }
  SECTION("a wandering baseline") {
    CHECK(coverage(model, 100, [&](const auto& truth, Random& random) {
            Signals signals = model.scan(truth);
            Complex drift = 0.03 * Complex{random.normal(), random.normal()};
            for (Complex& value : signals.delta) {
              drift = 0.95 * drift + 0.01 * Complex{random.normal(), random.normal()};
              value += drift;
            }
            return signals;
          }) > 0.8);
  }
}

TEST_CASE("one wild reading does not hide that the model misses the others smoothly") {
  const ToyModel model = crack_model();
  Signals signals = model.scan({2, 4, 1});
  const double peak =
      std::abs(std::ranges::max(signals.delta, {}, [](Complex value) { return std::abs(value); }));
  for (std::size_t i = 0; i < signals.delta.size(); ++i) signals.delta[i] += std::polar(0.12 * peak, 0.2 * i);
  signals.delta.back() *= -12;
  signals.cases.front().origin = Origin::measured;
  CHECK(has_doubt(best_fit(model, signals), "poor-fit"));
}

TEST_CASE("a depth far beyond the skin depth gets a lower limit and a doubt") {
  const ToyModel model = crack_model();
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const Fit fit = best_fit(model, with_noise(model.scan({2, 4, 12}), 0.01, random));
    CHECK(fit.estimates[2].low > 3);
    CHECK(fit.estimates[2].low < 7);
    CHECK(fit.estimates[1].value == Approx(4).epsilon(0.02));
    if (fit.estimates[2].high > 12)
      CHECK((has_doubt(fit, "undetermined") || has_doubt(fit, "second-solution")));
    if (seed == 0) CHECK(fit.estimates[2].high == 15);
  }
}

TEST_CASE("a truth beyond the range leaves the unknown on its bound, and says so") {
  const ToyModel model = crack_model();
  const Fit fit = best_fit(model, model.scan({3, 8.5, 1}));
  CHECK(fit.estimates[1].value == 8);
  CHECK(fit.estimates[0].value == Approx(3).margin(0.01));
  CHECK(has_doubt(fit, "on-bound"));
  CHECK_FALSE(has_doubt(fit, "not-converged"));
}

TEST_CASE("two sizes that only act as a product cannot be told apart") {
  const ToyModel model(
      {of_defect("width_mm", 1, 4), of_defect("height_mm", 1, 4)},
      [](const auto& values, double x) { return Complex(values[0] * values[1] / (9 + x * x)); });
  Random random(2);
  const Fit fit = best_fit(model, with_noise(model.scan({1.5, 3}), 1e-3, random));
  CHECK(has_doubt(fit, "confounded"));
  CHECK(fit.estimates[0].low < 1.5);
  CHECK(fit.estimates[0].high > 3);
}

TEST_CASE("an angle whose sign makes no difference has a second solution") {
  const ToyModel model({of_defect("angle_deg", -60, 80, Role::angle)}, [](const auto& values, double x) {
    return std::polar(1 / (9 + x * x), std::cos(values[0] * degree));
  });
  const Fit fit = best_fit(model, model.scan({40}));
  CHECK(has_doubt(fit, "second-solution"));
  CHECK(fit.estimates[0].low == Approx(-40).margin(0.1));
  CHECK(fit.estimates[0].high == Approx(40).margin(0.1));
}

TEST_CASE("candidates are ranked, and a wrong one is called a poor fit") {
  const ToyModel crack = crack_model(), sound({}, [](const auto&, double) { return Complex(); });
  const ToyModel twin(crack.unknowns(), [](const auto& values, double x) {
    return crack_signal(values, x - 6) + crack_signal(values, x + 6);
  });
  const std::vector<const ForwardModel*> candidates{&sound, &twin, &crack};
  Random random(3);
  const auto fits = fit_case(candidates, with_noise(crack.scan({1, 3, 1}), 0.01, random), 0).fits;
  CHECK(fits[0].candidate == 2);
  CHECK(fits[0].support > 0.99);
  CHECK_FALSE(has_doubt(fits[0], "poor-fit"));
  CHECK(has_doubt(fits[1], "poor-fit"));
  CHECK(fit_case(candidates, with_noise(sound.scan({}), 0.5, random), 0).fits[0].candidate == 0);
}

TEST_CASE("a hopeless candidate costs few solves, and none on the fine mesh") {
  const ToyModel crack = crack_model();
  const ToyModel twin(crack.unknowns(), [](const auto& values, double x) {
    return crack_signal(values, x - 6) + crack_signal(values, x + 6);
  });
  const std::vector<const ForwardModel*> candidates{&twin, &crack};
  Random random(3);
  const Signals signals = with_noise(crack.scan({1, 3, 1}), 0.01, random);
  std::atomic<std::size_t> rounds = 0;
  const auto fits = fit_case(candidates, signals, 0, {.on_searched = [&] { ++rounds; }}).fits;
  CHECK(rounds == 2 * rounds_of_search);
  CHECK(twin.full_solves == 0);
  CHECK(crack.full_solves > 0);
  const Fit alone = best_fit(twin, signals);
  CHECK(fits[1].solves < alone.solves - twin.full_solves);
}

TEST_CASE("a sound scan's noise is no misfit, but a defect's signal in it is") {
  const ToyModel sound({}, [](const auto&, double) { return Complex(); });
  Random random(5);
  const Fit fit = best_fit(sound, with_noise(sound.scan({}), 0.1, random));
  CHECK(fit.rms_of_peak > 0.3);
  CHECK(fit.is_only_noise);
  CHECK(fit.doubts.empty());
  CHECK(has_doubt(best_fit(sound, with_noise(crack_model().scan({1, 5, 1}), 0.1, random)), "poor-fit"));
}

TEST_CASE("noise on a simulation is no misfit where it happens to look smooth") {
  const ToyModel sound({}, [](const auto&, double x) { return Complex(std::exp(-x * x / 50)); });
  for (int seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    Signals signals = with_noise(sound.scan({}), 0.015, random);
    signals.cases[0].origin = Origin::simulated;
    REQUIRE(best_fit(sound, signals).doubts.empty());
  }
  Signals stronger = sound.scan({});
  stronger.cases[0].origin = Origin::simulated;
  for (Complex& value : stronger.delta) value *= 1.08;
  CHECK(has_doubt(best_fit(sound, stronger), "poor-fit"));
}

TEST_CASE("one part of the readings is enough, and its intervals cover nine cases in ten") {
  const ToyModel model = crack_model();
  const double share = coverage(model, 100, [&](const auto& truth, Random& random) {
    Signals signals = with_noise(model.scan(truth), 0.01, random);
    signals.channels[0].parts = ChannelInfo::Parts::real;
    for (Complex& value : signals.delta) value.imag(0);
    return signals;
  });
  CHECK(share > 0.84);
  CHECK(share < 0.96);
}

TEST_CASE("a wide interval is put down to the model error only where that is its cause") {
  const ToyModel model = crack_model();
  Random random(2);
  const auto fit_at = [&](double depth, double noise, double model_error) {
    return best_fit(model, with_noise(model.scan({0, 4, depth}), noise, random),
                    {.model_error = model_error});
  };
  CHECK(has_doubt(fit_at(1, 1e-3, 0.1), "model-error"));
  CHECK(fit_at(1, 1e-3, 0).doubts.empty());
  CHECK_FALSE(has_doubt(fit_at(1, 0.1, 0.02), "model-error"));
  CHECK(has_doubt(fit_at(12, 1e-3, 0.02), "undetermined"));
}

TEST_CASE("a candidate that cannot be solved is named, and the others are ranked") {
  const ToyModel crack = crack_model();
  const ToyModel broken(crack.unknowns(), [](const auto&, double) -> Complex { throw Error("no mesh"); });
  const std::vector<const ForwardModel*> candidates{&broken, &crack};
  const Ranking ranking = fit_case(candidates, crack.scan({1, 3, 1}), 0);
  REQUIRE(ranking.fits.size() == 1);
  CHECK(ranking.fits[0].candidate == 1);
  CHECK(ranking.failures.at(0) == "no mesh");
  CHECK_THROWS_WITH(best_fit(broken, crack.scan({1, 3, 1})), "no mesh");
}

TEST_CASE("a scan with no signal is said to be too weak for the model") {
  const ToyModel model({of_defect("depth_mm", 1, 2)}, [](const auto& values, double) { return values[0]; });
  CHECK(mentions(best_fit(model, model.scan({0})).doubts.at(0).message, "no defects"));
}

TEST_CASE("readings that a fit must pass through say nothing of the noise") {
  // The unknowns meet three readings exactly, so the fourth alone tells the noise of 0.1.
  const ToyModel model = crack_model();
  Signals sweep{.cases = {{"sweep"}},
                .frequencies_hz = {1, 2, 3, 4},
                .x_mm = {0},
                .channels = channels_called({"coil.V"})};
  sweep.base.assign(4, not_a_number);
  sweep.delta.assign(4, 1);
  const FitOptions options;
  const ForwardModel* const candidate = &model;
  const Observations observations(sweep, 0, options, {&candidate, 1});
  Vector predicted = Vector::Constant(8, 0.1);
  predicted.head(6).setZero();
  const Matrix slopes = Matrix::Identity(8, 6);
  const Vector weights =
      Weighting(observations).by_scatter(observations.data() - predicted, slopes, 0).weights();
  CHECK(weights.minCoeff() == Approx(10));
  CHECK(weights.maxCoeff() == Approx(10));
}

TEST_CASE("a slot's angle is found across the ends of its half turn") {
  const ToyModel model({of_defect("angle_deg", -90, 90, Role::angle)}, [](const auto& values, double x) {
    return std::polar(1 / (9 + x * x), 2 * values[0] * degree);
  });
  for (const double angle : {-88.0, 87.0})
    CHECK(best_fit(model, model.scan({angle})).estimates[0].value == Approx(angle).margin(0.01));
}

TEST_CASE("a whole reading's zero and unread points do not move the fit") {
  const ToyModel model = crack_model();
  Signals signals = model.scan({-4, 5, 0.8});
  for (std::size_t i = 0; i < signals.delta.size(); ++i)
    signals.base[i] = Complex(93, 7) + std::exchange(signals.delta[i], 0);
  signals.base[17] = not_a_number;
  CHECK(best_fit(model, signals).estimates[2].value == Approx(0.8).margin(1e-3));
}

TEST_CASE("a known defect gives the instrument's gain, which then corrects another") {
  const ToyModel model = crack_model();
  const ToyModel notch({of_defect("x_mm", -15, 15, Role::x)}, [](const auto& values, double x) {
    return crack_signal({values[0], 4, 1}, x);
  });
  const auto amplified = [](Signals signals) {
    for (Complex& value : signals.delta) value *= std::polar(3.0, 2.5);
    return signals;
  };
  const auto gains = best_fit(notch, amplified(notch.scan({6})), {.fit_gains = true}).gains;
  CHECK(std::abs(gains.at(0) - std::polar(3.0, 2.5)) < 1e-3);
  CHECK(best_fit(model, amplified(model.scan({0, 3, 0.5})), {.gains = gains}).estimates[2].value ==
        Approx(0.5).margin(1e-3));
}

TEST_CASE("a good first guess saves the search, and a bad one does no harm") {
  const ToyModel model = crack_model();
  Random random(4);
  const Signals signals = with_noise(model.scan({10, 2.5, 1}), 0.005, random);
  const Fit guided =
      best_fit(model, signals, {.start = {{"defects.0.x_mm", 9.5}, {"defects.0.depth_mm", 1.2}}});
  CHECK(guided.solves < best_fit(model, signals).solves / 2);
  CHECK(best_fit(model, signals, {.start = {{"defects.0.x_mm", -14}}}).estimates[0].value ==
        Approx(10).margin(0.05));
}

TEST_CASE("more unknowns than data is refused") {
  const ToyModel model = crack_model();
  Signals signals = model.scan({0, 3, 1});
  std::fill(signals.delta.begin() + 1, signals.delta.end(), not_a_number);
  CHECK(mentions(failure_of([&] { best_fit(model, signals); }), "more unknowns than data"));
}
