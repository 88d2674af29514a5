#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "foucault/fem/core/solver.h"

namespace foucault {

/// Lends solvers to any number of threads, as each keeps work that later solves reuse.
class SolverPool {
 public:
  template <class Work>
  auto with_solver(double tolerance, const Work& work) {
    std::unique_ptr<Solver> solver = take(tolerance);
    auto result = work(*solver);
    const std::lock_guard lock(mutex_);
    idle_[tolerance].push_back(std::move(solver));
    return result;
  }

  /// What the set-up's probe reads in air, by (frequency, channel).
  std::vector<Complex> air_readings(const Setup& setup, double tolerance);

 private:
  std::unique_ptr<Solver> take(double tolerance);

  std::mutex mutex_;
  std::map<double, std::vector<std::unique_ptr<Solver>>> idle_;
  std::deque<std::pair<Setup, std::vector<Complex>>> latest_in_air_;
};

}  // namespace foucault
