#include "foucault/support/median.h"

#include <cmath>

#include "harness.h"

namespace foucault::testing {

TEST_CASE("the median is the middle value, or the mean of the middle two") {
  CHECK(median({7}) == 7);
  CHECK(median({9, -1, 4}) == 4);
  CHECK(median({100, 2, 1, 3}) == 2.5);
  CHECK(std::isnan(median({})));
}

}  // namespace foucault::testing
