#include "foucault/fem/trial.h"

#include <chrono>
#include <condition_variable>
#include <numeric>
#include <thread>

#include "foucault/fem/case_solving.h"
#include "foucault/support/parallel.h"
#include "foucault/support/stop.h"

namespace foucault {
namespace {

using Seconds = std::chrono::duration<double>;

/// Stops this thread's work when the time is up.
class TimeLimit {
 public:
  explicit TimeLimit(Seconds allowed)
      : watch_([this, allowed](const std::stop_token& is_over) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any().wait_for(lock, is_over, allowed, [] { return false; });
          is_up_ = true;
        }) {}

 private:
  std::atomic<bool> is_up_ = false;
  StopScope scope_{&is_up_};
  std::jthread watch_;
};

/// Any first few of these are spread over the job, and so over its tables of cases.
std::vector<const JobSize::Guess*> units_to_try(const JobSize& job) {
  constexpr std::size_t enough = 12;  // for their mean time to be good to some 20 %
  const std::size_t count = job.sample.size();
  auto step = static_cast<std::size_t>(0.618 * static_cast<double>(count));
  while (std::gcd(step, count) != 1) ++step;
  std::vector<const JobSize::Guess*> units;
  for (std::size_t i = 0; i < std::min(count, enough); ++i) units.push_back(&job.sample[i * step % count]);
  return units;
}

struct Timing {
  double seconds = 0;
  double guess = 0;
  bool is_whole = true;
};

std::vector<Timing> time_units(const Scenario& scenario, const JobSize& job, const SimulateOptions& options) {
  // The first case also does what all share, so a set needs time for a second one.
  const TimeLimit limit(Seconds(job.sample.size() > 1 ? 3 : 1));
  const std::unique_ptr<Solver> solver = options.solver(scenario.tolerance());
  std::vector<Timing> timings;
  std::vector<std::exception_ptr> failures;
  for (const JobSize::Guess* guess : units_to_try(job)) {
    const auto start = std::chrono::steady_clock::now();
    const std::size_t first = guess->unit.cases.front();
    bool is_whole = true;
    try {
      require_whole(solver->solve_shifted(scenario.draw(first).centred, guess->unit.shifts),
                    scenario.setup());
    } catch (const Stopped&) {
      is_whole = false;
    } catch (const std::exception& fault) {
      failures.push_back(named_failure(scenario, first, fault));
      continue;
    }
    timings.push_back({Seconds(std::chrono::steady_clock::now() - start).count(), guess->seconds, is_whole});
    if (!is_whole) break;
  }
  for (const std::exception_ptr& failure : failures) {
    try {
      std::rethrow_exception(failure);
    } catch (const Error& fault) {
      if (timings.empty()) throw;
      options.progress.warn(fault.what());
    }
  }
  return timings;
}

}  // namespace

double likely_seconds(const Scenario& scenario, const JobSize& job, const SimulateOptions& options) {
  const std::vector<Timing> timings = time_units(scenario, job, options);
  const Timing& first = timings.front();
  // Of the solves that outlast a time, half outlast about this many times as much.
  constexpr double of_unfinished = 2.5;
  const double first_seconds =
      first.is_whole ? first.seconds : std::max(of_unfinished * first.seconds, first.guess);
  double seconds = 0;
  double guessed = 0;
  for (const Timing& timing : std::span(timings).subspan(1)) {
    seconds += timing.seconds;
    guessed += timing.is_whole ? timing.guess : 0;
  }
  const double per_guess = guessed > 0 ? seconds / guessed : first_seconds / first.guess;
  const double threads = std::min<double>(thread_count(), std::ceil(job.distinct_specimens));
  // Describing a case, keeping it in the journal and writing it.
  constexpr double seconds_a_case = 6e-5;
  constexpr double bytes_a_second = 3e8;
  return first_seconds + per_guess * std::max(job.core_seconds - threads * first.guess, 0.0) / threads +
         seconds_a_case * static_cast<double>(scenario.case_count()) + job.bytes / bytes_a_second;
}

}  // namespace foucault
