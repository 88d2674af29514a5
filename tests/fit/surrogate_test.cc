#include "foucault/inverse/fit/surrogate.h"

#include "harness.h"
#include "toy_model.h"

using namespace foucault;
using namespace foucault::fit;
using namespace foucault::testing;

namespace {

const ToyModel shallow_crack({of_defect("x_mm", -9, 9, Role::x), of_defect("width_mm", 2.5, 7.5),
                              of_defect("depth_mm", 0.3, 1.7)},
                             crack_signal);

Surrogate surrogate_from(std::size_t count, double reach = 1) {
  Random random(5);
  std::vector<Point> points(count);
  for (Point& point : points) point = {random.uniform(), reach * random.uniform(), random.uniform()};
  return {shallow_crack.unknowns(), points, shallow_crack.survey(points), 1e-5, "toy.h5"};
}

}  // namespace

TEST_CASE("a surrogate's error falls with its database, and it measures that error") {
  const Surrogate small = surrogate_from(100), large = surrogate_from(600);
  CHECK(large.measured_error() < 0.2 * small.measured_error());
  const Fit fit = best_fit(large, shallow_crack.scan({2, 4, 1}));
  CHECK(fit.estimates[1].value == Approx(4).epsilon(0.01));
}

TEST_CASE("the intervals count a crude surrogate's error") {
  CHECK(coverage(surrogate_from(100), 60,
                 [](const auto& truth, Random&) { return shallow_crack.scan(truth); }) > 0.85);
}

TEST_CASE("a database that is too small or too narrow is refused") {
  CHECK(mentions(failure_of([] { surrogate_from(30); }), "toy.h5: only 30 cases"));
  CHECK(mentions(failure_of([] { surrogate_from(100, 0.5); }), "defects.0.width_mm from"));
}
