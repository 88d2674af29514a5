#include "foucault/inverse/choose_inputs.h"
#include "foucault/inverse/effects.h"
#include "foucault/inverse/model_file.h"
#include "foucault/inverse/output/text.h"
#include "foucault/inverse/sweep.h"
#include "foucault/inverse/training.h"
#include "foucault/support/random.h"
#include "harness.h"

using namespace foucault;
using namespace foucault::inverse;
using namespace foucault::testing;

namespace {

/// A made-up defect: its depth sets the strength and phase of a bell, or of a wiggle.
struct Bump {
  double x_mm = 0;
  double depth_mm = 1;
  bool is_wiggle = false;

  [[nodiscard]] Complex at(double x) const {
    const double u = (x - x_mm) / 2;
    return std::polar(depth_mm, 0.3 * depth_mm) * std::exp(-u * u / 2) * (is_wiggle ? 1.5 * u : 1);
  }
};

Signals empty_scans(double from, double to, double step) {
  Signals signals{.frequencies_hz = {1e3},
                  .channels = channels_called({"coil.Z"}),
                  .probe = {{"turns", 100}},
                  .source = "scans"};
  for (int i = 0; from + i * step <= to + 1e-9; ++i) signals.x_mm.push_back(from + i * step);
  return signals;
}

void add_scan(Signals& signals, const std::vector<Bump>& bumps) {
  CaseInfo info{
      .name = "scan-" + std::to_string(signals.cases.size()), .label = "sound", .origin = Origin::simulated};
  if (!bumps.empty()) {
    info.label = bumps[0].is_wiggle ? "wiggle" : "bell";
    info.numbers = {{"x_mm", bumps[0].x_mm}, {"depth_mm", bumps[0].depth_mm}};
  }
  signals.cases.push_back(info);
  for (const double x : signals.x_mm) {
    signals.base.emplace_back(1, 50);
    signals.delta.emplace_back();
    for (const Bump& bump : bumps) signals.delta.back() += bump.at(x);
  }
}

Signals random_scans(int count, std::uint64_t seed, Signals signals = empty_scans(-10, 10, 1)) {
  Random random(seed);
  for (int i = 0; i < count; ++i)
    add_scan(signals, {{random.uniform(-4, 4), random.uniform(1, 3), i % 2 == 1}});
  return signals;
}

const MeasurementEffects bench_noise{.bench = "ideal", .noise = {.ohm = 0.01}, .offset = {.ohm = 0.1}};

const Model& bump_model() {
  static const Model model =
      train(random_scans(1500, 1), {.method = "elm", .baseline = "offset", .effects = bench_noise}).model;
  return model;
}

std::string refusal_of(const Signals& signals) {
  return failure_of([&] { static_cast<void>(bump_model().infer(signals)); });
}

}  // namespace

TEST_CASE("A model locates, sizes and names fresh defects, within intervals that hold nine in ten") {
  const Signals fresh = with_effects(random_scans(1000, 2), bench_noise, 3);
  const std::vector<Answer> answers = bump_model().infer(fresh);
  const Scores scores = score(answers, fresh.cases, classes_of(bump_model()));
  CHECK(scores.classes.value_or(ClassScore()).accuracy > 0.99);
  REQUIRE(scores.numbers.size() == 2);
  for (const NumberScore& number : scores.numbers) {
    CHECK(number.mean_error < 0.03);
    CHECK(number.coverage == Approx(0.9).margin(0.05));
  }
  CHECK(std::ranges::count_if(answers, &Answer::is_unfamiliar) < 10);
  CHECK(std::ranges::none_of(answers, &Answer::is_sound));
}

TEST_CASE("A sound scan and strange scans are flagged") {
  Signals scans = empty_scans(-10, 10, 1);
  add_scan(scans, {});
  add_scan(scans, {{-4, 2}, {4, 2}});
  add_scan(scans, {{0, 8}});
  const std::vector<Answer> answers = bump_model().infer(with_effects(scans, bench_noise, 4));
  CHECK((answers[0].is_sound && !answers[0].is_unfamiliar()));
  CHECK(answers[1].is_unfamiliar());
  CHECK(answers[2].is_unfamiliar());
}

TEST_CASE("A strong scan is never called sound, whatever the classifier makes of it") {
  Signals known = random_scans(300, 7);
  for (int i = 0; i < 100; ++i) add_scan(known, {});
  const std::string method = GENERATE("lda", "elm", "svm");
  const Model model = train(known, {.method = method, .targets = {"label"}, .effects = bench_noise}).model;
  Signals scans = random_scans(40, 8);
  for (Complex& reading : scans.delta) reading *= -1;
  add_scan(scans, {});
  const std::vector<Answer> answers = model.infer(with_effects(scans, bench_noise, 9));
  CHECK(std::ranges::count_if(answers, &Answer::is_sound) == 1);
  CHECK(std::ranges::count(answers, "sound", &Answer::label) == 1);
  CHECK(answers.back().is_sound);
}

TEST_CASE("Readings in a unit a thousand times off are refused, not called sound") {
  Signals scans = random_scans(3, 10);
  for (std::size_t i = 0; i < scans.base.size(); ++i)
    scans.base[i] = 1e-3 * (scans.base[i] + std::exchange(scans.delta[i], 0));
  CHECK(mentions(refusal_of(scans), "it reads 0.001 times"));
}

TEST_CASE("A saved model predicts exactly what it did, and a damaged one is refused") {
  const ScratchFolder folder;
  const std::string method = GENERATE("lda", "kpca-elm", "mlp-lvq");
  const Model model =
      train(random_scans(60, 5), {.method = method, .baseline = "none", .sizing = {{"depth_mm"}}}).model;
  save_model(folder / "model.h5", model);
  const Signals fresh = random_scans(20, 6);
  CHECK(load_model(folder / "model.h5").infer(fresh) == model.infer(fresh));

  std::string bytes = read_file(folder / "model.h5", 1 << 26);
  const double weight = model.familiarity.scales()[0];
  bytes.at(bytes.find(std::string_view(reinterpret_cast<const char*>(&weight), sizeof weight))) ^= 1;
  write_file(folder / "flipped.h5", bytes);
  CHECK(mentions(failure_of([&] { load_model(folder / "flipped.h5"); }), "damaged"));
}

TEST_CASE("Uneven, longer and absolute scans give the same answers") {
  Signals uneven = empty_scans(-13, 14, 0.3);
  Random random(7);
  for (double& x : uneven.x_mm) x += random.uniform(-0.1, 0.1);
  uneven = random_scans(10, 8, uneven);
  uneven.channels = channels_called({"Z"});
  if (GENERATE(false, true))
    for (std::size_t i = 0; i < uneven.base.size(); ++i) uneven.base[i] += std::exchange(uneven.delta[i], 0);
  const std::vector<Answer> expected = bump_model().infer(random_scans(10, 8));
  const std::vector<Answer> answers = bump_model().infer(uneven);
  for (std::size_t i = 0; i < answers.size(); ++i)
    for (std::size_t j = 0; j < 2; ++j)
      CHECK(answers[i].numbers[j].value == Approx(expected[i].numbers[j].value).margin(1e-3));
}

TEST_CASE("Signals that a model cannot use are refused with the difference") {
  Signals scans = random_scans(1, 9);
  SECTION("channel") {
    scans.channels = channels_called({"sensor.By"});
    CHECK(mentions(refusal_of(scans), "coil.Z"));
  }
  SECTION("frequency") {
    scans.frequencies_hz = {2e3};
    CHECK(mentions(refusal_of(scans), "2000"));
  }
  SECTION("probe") {
    scans.probe["turns"] = 120;
    CHECK(mentions(refusal_of(scans), "turns is 120, and the model was trained with 100"));
  }
  SECTION("length") { CHECK(mentions(refusal_of(random_scans(1, 9, empty_scans(-10, 7, 1))), "too short")); }
  SECTION("step") {
    CHECK(mentions(refusal_of(random_scans(1, 9, empty_scans(-10, 10, 5))), "no reading between"));
  }
}

TEST_CASE("A sweep lists every defect of a long, drifting scan, and none in a sound one") {
  Random random(GENERATE(range(0, 10)));
  std::vector<Bump> bumps;
  for (double x = 12; x < 480; x += random.uniform(20, 80))
    bumps.push_back({x, random.uniform(1, 3), random.below(2) == 1});
  Signals scans = empty_scans(0, 500, 0.37);
  add_scan(scans, bumps);
  add_scan(scans, {});
  MeasurementEffects effects = bench_noise;
  effects.drift.ohm = 0.5;
  const std::vector<Answer> found = sweep(bump_model(), with_effects(scans, effects, random.bits()));
  INFO(answers_text(found));
  REQUIRE(found.size() == bumps.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    CHECK(found[i].label == (bumps[i].is_wiggle ? "wiggle" : "bell"));
    CHECK(found[i].find("x_mm")->value == Approx(bumps[i].x_mm).margin(0.15));
    CHECK(found[i].find("depth_mm")->value == Approx(bumps[i].depth_mm).margin(0.15));
  }
}

TEST_CASE("A model of centred defects sweeps too") {
  Signals centred = empty_scans(-10, 10, 0.5);
  for (int i = 0; i < 60; ++i) add_scan(centred, {{0, 1 + i / 30.0, i % 2 == 1}});
  MeasurementEffects effects = bench_noise;
  effects.shift_mm = 0.1;
  const Model model = train(centred, {.method = "lda", .effects = effects}).model;
  Signals scan = empty_scans(0, 200, 0.5);
  add_scan(scan, {{40.3, 2, true}, {133.3, 1.5, false}});
  const std::vector<Answer> found = sweep(model, with_effects(scan, bench_noise, 1));
  REQUIRE(found.size() == 2);
  CHECK((found[0].label == "wiggle" && found[1].label == "bell"));
  CHECK(found[1].find("x_mm")->value == Approx(133.3).margin(0.3));
}

TEST_CASE("Test cases take no part in training") {
  const TrainingPlan plan{.method = "lda", .effects = {.repeats = 2, .noise = {.of_peak = 0.01}}};
  Signals with_tests = empty_scans(-10, 10, 1);
  add_scan(with_tests, {{0, 1e3}});
  with_tests.cases[0].is_test = true;
  with_tests = random_scans(40, 10, with_tests);
  const Signals fresh = random_scans(5, 11);
  CHECK(train(with_tests, plan).model.infer(fresh) == train(random_scans(40, 10), plan).model.infer(fresh));
}

TEST_CASE("Each measurement effect has its stated size") {
  Signals one = empty_scans(-10, 10, 0.5);
  add_scan(one, {{0, 2}});
  one.cases[0].series[one.series_key(0, 0)].lift_off_slope = Complex(-3, 4);
  const auto spread_at = [&](std::size_t position, MeasurementEffects effects) {
    effects.bench = "ideal";
    effects.repeats = 3000;
    const Signals measured = with_effects(one, effects, 12);
    REQUIRE(measured.cases.back().group == "scan-0");
    double sum = 0;
    for (std::size_t i = 0; i < effects.repeats; ++i)
      sum += std::norm(measured.delta[measured.index(i, 0, position, 0)] - one.delta[position]);
    return Approx(std::sqrt(sum / 3000)).epsilon(0.04);
  };
  const double two_parts = std::sqrt(2.0);
  const double steepest_slope = std::exp(-0.5);  // at x = 2 mm, position 24
  CHECK(0.1 * two_parts == spread_at(3, {.noise = {.ohm = 0.1, .tesla = 5}}));
  CHECK(0.2 * two_parts == spread_at(3, {.offset = {.of_peak = 0.1}}));
  CHECK(0.05 * two_parts == spread_at(20, {.drift = {.ohm = 0.1}}));
  CHECK(0.02 == spread_at(20, {.gain = 0.01}));
  CHECK(2 * degree == spread_at(20, {.phase_deg = 1}));
  CHECK(0.1 * steepest_slope == spread_at(24, {.shift_mm = 0.1}));
  CHECK(0.1 * steepest_slope == spread_at(24, {.jitter_mm = 0.1}));
  CHECK(0.04 == spread_at(20, {.probe = {.gain = 0.02}}));
  CHECK(2 * degree == spread_at(20, {.probe = {.phase_deg = 1}}));
  CHECK(0.02 * steepest_slope == spread_at(24, {.probe = {.size = 0.01}}));
  // A spline through its knots has a little less spread than they have.
  CHECK(0.05 * 0.94 == spread_at(1, {.wobble_mm = 0.01}).epsilon(0.08));
  CHECK(0.02 * two_parts * 0.94 == spread_at(20, {.probe = {.shape = 0.01}}));
}

TEST_CASE("Wobble moves the readings along the lift-off slope, and the filter shrinks just that") {
  Signals sound = empty_scans(-10, 10, 0.5);
  add_scan(sound, {{0, 1}});
  const Complex slope = std::polar(5.0, GENERATE(0.3, 2.0));
  sound.cases[0].series[sound.series_key(0, 0)].lift_off_slope = slope;
  const Signals wobbling = with_effects(sound, {.bench = "ideal", .repeats = 200, .wobble_mm = 0.01}, 1);
  Matrix samples(200, 2);
  for (Index i = 0; i < samples.rows(); ++i) {
    const Complex change = wobbling.delta[wobbling.index(i, 0, 0, 0)] - sound.delta[0];
    REQUIRE(std::abs((change / slope).imag()) < 1e-7);
    samples.row(i) << change.real(), change.imag();
  }
  const WobbleFilter filter(learning::Row::Constant(2, 1e-3), samples);
  Matrix along = samples.transpose();
  filter.apply(along);
  CHECK(along.norm() / std::sqrt(200) == Approx(1e-3).epsilon(0.01));
  filter.undo(along);
  CHECK(along.isApprox(samples.transpose()));
  Matrix across{{-slope.imag()}, {slope.real()}};
  filter.apply(across);
  CHECK(across.norm() == Approx(5));
}

TEST_CASE("Intervals hold the deepest defects too, though their estimates are drawn to the middle") {
  Random random(GENERATE(range(0, 5)));
  const auto estimate_of = [&](double depth) { return 2 * std::tanh(depth / 2) + 0.1 * random.normal(); };
  learning::Row truths(1000);
  for (double& truth : truths) truth = random.uniform(0.5, 3);
  PredictedNumber depth;
  depth.shrinkage = Shrinkage(truths, truths.unaryExpr(estimate_of));
  for (const double truth : {0.6, 1.5, 2.9}) {
    int held = 0;
    for (int i = 0; i < 500; ++i) {
      const Estimate estimate = depth.with_interval(estimate_of(truth), 0.1645);
      held += estimate.low <= truth && truth <= estimate.high ? 1 : 0;
    }
    CHECK(held > 0.85 * 500);
  }
}

TEST_CASE("A model of fine rasters is as small as their detail allows, and no smaller") {
  constexpr int side = 60;
  const auto spots = [](double radius, double noise, int count, std::uint64_t seed) {
    Signals signals = empty_scans(1, 0, 1);
    for (int i = 0; i < side * side; ++i) {
      const auto [row, column] = std::div(i, side);
      signals.x_mm.push_back(column / 3.0 - 10);
      signals.z_mm.push_back(row / 3.0 - 10);
    }
    Random random(seed);
    for (int scan = 0; scan < count; ++scan) {
      const Bump bump{random.uniform(-2, 2), random.uniform(1, 3)};
      add_scan(signals, {bump});
      const std::span<Complex> values = std::span(signals.delta).last(side * side);
      for (int i = 0; i < side * side; ++i)
        values[i] =
            bump.at(bump.x_mm + 2 / radius * std::hypot(signals.x_mm[i] - bump.x_mm, signals.z_mm[i])) +
            noise * Complex(random.normal(), random.normal());
    }
    return signals;
  };
  const auto inputs_for = [](Signals signals) { return choose_inputs(signals, {}); };
  CHECK(inputs_for(spots(2, 0.1, 20, 1)).length() <= 16 * 16);
  // A spot of a reading or two has a spectrum as flat as that of noise.
  CHECK(inputs_for(spots(0.15, 1e-3, 20, 1)).length() == side * side);

  const ScratchFolder folder;
  const TrainingPlan plan{.method = "elm", .effects = {.bench = "ideal"}};
  save_model(folder / "model.h5", train(spots(2, 0.01, 80, 1), plan).model);
  CHECK(file_size(folder / "model.h5") < 3'000'000);  // the whole raster would take over 20 MB
  const Signals fresh = spots(2, 0.01, 30, 2);
  for (const NumberScore& number :
       score(load_model(folder / "model.h5").infer(fresh), fresh.cases, {}).numbers)
    CHECK(number.mean_error < 0.03);
}

TEST_CASE("By default a model allows for a careful bench, on lines and on rasters, and learns on after it") {
  Signals known = empty_scans(-10, 10, 1);
  if (GENERATE(false, true)) {
    known.z_mm.assign(known.x_mm.size(), 0);
    for (const double x : std::vector(known.x_mm)) {
      known.x_mm.push_back(x);
      known.z_mm.push_back(1);
    }
  }
  const auto with_slopes = [](Signals signals) {
    for (CaseInfo& info : signals.cases) {
      info.series[signals.series_key(0, 0)].lift_off_slope = Complex(-3, 4);
      info.wall_mm = 3;
    }
    return signals;
  };
  const Signals fresh = with_effects(with_slopes(random_scans(400, 2, known)), {}, 3);
  Model model = train(with_slopes(random_scans(200, 1, known)), {.method = "elm"}).model;
  for (int round = 0; round < 2; ++round) {
    const std::vector<Answer> answers = model.infer(fresh);
    for (const NumberScore& number : score(answers, fresh.cases, classes_of(model)).numbers)
      CHECK(number.coverage > 0.85);
    CHECK(std::ranges::count_if(answers, &Answer::is_unfamiliar) < 20);
    CHECK(std::ranges::none_of(answers, &Answer::is_sound));
    CHECK(std::ranges::all_of(answers,
                              [](const Answer& answer) { return answer.find("depth_mm")->high <= 3; }));
    model = update(std::move(model), with_slopes(random_scans(20, 4, known))).model;
  }
}

TEST_CASE("A sound specimen's whole readings teach its conductivity") {
  Signals sweeps{.frequencies_hz = {1e3, 1e4}, .x_mm = {0}, .channels = channels_called({"coil.Z"})};
  for (int i = 0; i < 40; ++i) {
    const double conductivity = 10 + i;
    sweeps.cases.push_back(
        {.name = std::to_string(i), .label = "sound", .numbers = {{"conductivity", conductivity}}});
    for (const double f : {1.0, 10.0})
      sweeps.base.emplace_back(f / std::sqrt(conductivity), 100 * f - conductivity);
  }
  sweeps.delta.resize(sweeps.base.size());
  const Answer answer = train(sweeps, {}).model.infer(select_cases(sweeps, {20}))[0];
  CHECK(answer.find("conductivity")->value == Approx(30).margin(0.05));
  CHECK_FALSE(answer.is_unfamiliar());
}
