#include "foucault/inverse/fit/posterior.h"

#include <cmath>

#include "foucault/inverse/fit/estimate_text.h"
#include "foucault/inverse/fit/mixture.h"
#include "foucault/support/random.h"
#include "harness.h"

using namespace foucault;
using namespace foucault::fit;

namespace {

/// Readings of the sum of two parameters: an unknown whose prior is 100 times wider, and an error of the
/// probe.
LinearProblem readings_of_sum(double sum, double noise, int count, Random& random) {
  LinearProblem problem{.parameters = {{}, {.family = 0}},
                        .slopes = Eigen::RowVector2d(100, 1).replicate(count, 1),
                        .residual = Eigen::VectorXd(count),
                        .count = static_cast<double>(count),
                        .log_spread_of_noise = 1,
                        .least_noise = 1e-6};
  for (double& reading : problem.residual) reading = sum + noise * random.normal();
  return problem;
}

/// A standard reads the error alone.
void add_standard(LinearProblem& problem, double reading, double deviation) {
  problem.known_slopes = Eigen::RowVector2d(0, 1 / deviation);
  problem.known_residual = Eigen::VectorXd::Constant(1, reading / deviation);
}

}  // namespace

TEST_CASE("a mixture's half-width is that of its closed form") {
  CHECK(half_width_of(std::vector<WeightedNormal>{{3, 0, 2}}) ==
        Approx(2 * normal_95th_percentile).epsilon(1e-4));
  CHECK(half_width_of(std::vector<WeightedNormal>{{1, -10, 1}}) == Approx(10 + 1.28155).epsilon(1e-4));
  CHECK(half_width_of(std::vector<WeightedNormal>{{1, 0, 0}, {1, 0, 1}}) == Approx(1.28155).epsilon(1e-4));
}

TEST_CASE("an error that nothing measures keeps its prior, and passes it on") {
  Random random(1);
  const Posterior posterior = posterior_of(readings_of_sum(7, 1e-3, 50, random));
  CHECK(100 * posterior.step[0] == Approx(7).epsilon(1e-3));
  CHECK(100 * posterior.half_widths[0] == Approx(normal_95th_percentile).epsilon(0.02));
}

TEST_CASE("a standard overrules the prior, however far off the error is") {
  for (const double error : {1.0, 8.0, 60.0}) {
    Random random(2);
    LinearProblem problem = readings_of_sum(7 + error, 1e-3, 50, random);
    add_standard(problem, error, 0.2);
    const Posterior posterior = posterior_of(problem);
    CHECK(100 * posterior.step[0] == Approx(7).margin(0.1));
    CHECK(100 * posterior.half_widths[0] == Approx(0.2 * normal_95th_percentile).epsilon(0.05));
  }
}

TEST_CASE("noise of any size is found, and the intervals cover nine cases in ten") {
  int held = 0;
  for (int trial = 0; trial < 400; ++trial) {
    Random random(3, trial);
    LinearProblem problem = readings_of_sum(7, std::pow(10, random.uniform(-2, 1)), 12, random);
    problem.parameters[1].is_held = true;
    const Posterior posterior = posterior_of(problem);
    held += std::abs(posterior.step[0] - 0.07) < posterior.half_widths[0] ? 1 : 0;
  }
  CHECK(held > 342);  // three standard errors
  CHECK(held < 378);
}

TEST_CASE("digits follow the interval, and no size reads as zero") {
  CHECK(interval_text({"", 12400.55, 12400.538, 12400.562}) == "12400.538 to 12400.562");
  CHECK(interval_text({"", 0.4, 0.0021, 9.87654}) == "0.0021 to 9.9");
  CHECK(estimate_text({"", 13.3e6, 0.1e6, 100e6}, 13.3e6) == "13e6");
  CHECK(estimate_text({"", -0.001, -0.31, 0.29}, -0.001) == "0.00");
}
