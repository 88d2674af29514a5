#include "foucault/support/parallel.h"

#include <atomic>
#include <chrono>
#include <thread>

#include "foucault/support/error.h"
#include "harness.h"

namespace foucault::testing {

TEST_CASE("one item's failure does not cut short the loop nested in another") {
  std::atomic<int> started = 0;
  std::atomic<int> inner_items = 0;
  const auto work = [&](std::size_t) {
    const bool is_first = started++ == 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(is_first ? 100 : 0));
    if (is_first)
      parallel_for(10, [&](std::size_t) { ++inner_items; });
    else
      throw Error("the disk is full");
  };
  CHECK(failure_of([&] { parallel_for(2, work); }) == "the disk is full");
  CHECK(inner_items == 10);
}

}  // namespace foucault::testing
