#include "foucault/support/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <optional>

#include "foucault/support/stop.h"

namespace foucault {

void set_thread_count(std::size_t threads) {
  static std::optional<tbb::global_control> limit;
  limit.reset();
  if (threads > 0) limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

std::size_t thread_count() {
  return std::min<std::size_t>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism),
      tbb::this_task_arena::max_concurrency());
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  // TBB must not see a failure. It would cancel the loops nested in the other items, deal.II's too, and those
  // would return as if they had done their work.
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  const std::atomic<bool>* const stop = StopScope::flag();
  const auto try_work = [&](std::size_t i) {
    const StopScope scope(stop);
    try {
      stop_if_asked();
      if (!has_failed) work(i);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  };
  // Isolated, so that a thread waiting here never starts an outer item in the middle of its own.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, try_work, tbb::simple_partitioner()); });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace foucault
