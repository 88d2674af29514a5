#include <algorithm>
#include <cmath>

#include "foucault/detection/curves/hit_fit.h"
#include "foucault/detection/curves/response_fit.h"
#include "foucault/detection/model/campaign.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault::detection {
namespace {

constexpr int trial_count = 1000;
constexpr double z90 = 1.28155;

Trials drawn_trials(std::size_t flaws, Random& random, const std::function<double(double)>& outcome) {
  Trials trials;
  for (std::size_t i = 0; i < flaws; ++i) {
    const double size = random.log_uniform(0.3, 5);
    trials.flawed.push_back({size, outcome(std::log(size))});
  }
  return trials;
}

TEST_CASE("a90/95 of responses lies above the true a90 in 93 % of trials, and not in all") {
  const auto [flaws, scatter] = GENERATE(std::pair(20, 0.3), std::pair(60, 0.3), std::pair(100, 0.5));
  const PodOptions options{.threshold = 1, .floor = 0.3, .ceiling = 2.4};
  int covered = 0;
  for (int trial = 0; trial < trial_count; ++trial) {
    Random random(flaws, trial);
    const Trials trials = drawn_trials(
        flaws, random, [&, spread = scatter](double x) { return 1 + x + spread * random.normal(); });
    covered += ResponseFit(trials, options).bound_at(0.9) >= std::exp(z90 * scatter) ? 1 : 0;
  }
  INFO(flaws << " flaws");
  CHECK(covered >= 930);
  CHECK(covered <= 975);
}

TEST_CASE("false calls on small flaws do not flatten a steep curve through few flaws") {
  const auto pod = [](double size) { return 0.01 + 0.99 / (1 + std::pow(1.3 / size, 30)); };
  Trials shares;
  for (int i = 0; i < 30; ++i) {
    const double size = 0.3 * std::pow(10, i / 29.0);
    shares.flawed.push_back({size, std::round(100 * pod(size)) / 100});
  }
  CHECK(pod(HitFit(trials_to_fit(shares, Scale::log), Scale::log).size_at(0.9)) == Approx(0.9).margin(0.02));
}

TEST_CASE("a90/95 of hits and misses lies above the true a90 in 93 % of trials") {
  int covered = 0, bounded = 0;
  for (int trial = 0; trial < trial_count; ++trial) {
    Random random(7, trial);
    const Trials trials = drawn_trials(
        60, random, [&](double x) { return random.uniform() < 1 / (1 + std::exp(-4 * x)) ? 1 : 0; });
    try {
      covered += HitFit(trials, Scale::log).bound_at(0.9) >= std::exp(std::log(9) / 4) ? 1 : 0;
      ++bounded;
    } catch (const NoBound& refusal) {
      CHECK(testing::mentions(refusal.what(), "separated"));
    }
  }
  CHECK(bounded > 980);
  CHECK(covered >= 0.93 * bounded);
}

TEST_CASE("a curve does not depend on the units of size and response") {
  for (int trial = 0; trial < 10; ++trial) {
    Random random(11, trial);
    Trials trials = drawn_trials(50, random, [&](double x) { return std::exp(x + 0.3 * random.normal()); });
    const PodCurve plain = fit_pod(trials, {.response_scale = Scale::log, .threshold = 1});
    const double size_unit = random.log_uniform(1e-6, 1e6), response_unit = random.log_uniform(1e-9, 1e9);
    for (Trial& each : trials.flawed) each = {each.size * size_unit, each.outcome * response_unit};
    CHECK(fit_pod(trials, {.response_scale = Scale::log, .threshold = response_unit}).a90_95 / size_unit ==
          Approx(plain.a90_95));
  }
}

}  // namespace
}  // namespace foucault::detection
