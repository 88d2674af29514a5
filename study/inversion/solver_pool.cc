#include "foucault/study/inversion/solver_pool.h"

#include <algorithm>

#include "foucault/fem/make_solver.h"
#include "foucault/study/inversion/probe_errors.h"

namespace foucault {
namespace {

/// A probe and its neighbours for the derivatives, on each of several threads.
constexpr std::size_t most_probes_in_air = 64;

}  // namespace

std::unique_ptr<Solver> SolverPool::take(double tolerance) {
  const std::lock_guard lock(mutex_);
  std::vector<std::unique_ptr<Solver>>& idle = idle_[tolerance];
  if (idle.empty()) return make_solver(tolerance);
  std::unique_ptr<Solver> solver = std::move(idle.back());
  idle.pop_back();
  return solver;
}

std::vector<Complex> SolverPool::air_readings(const Setup& setup, double tolerance) {
  Inspection bare{in_air(setup)};
  bare.setup.scan = {};
  // Lifting a probe off a flat specimen does not change what it reads in air, so one height serves all.
  if (setup.specimen.geometry != Geometry::tube) bare.setup.probe.lift_off = least_lift_off(setup);
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [known, readings] : latest_in_air_)
      if (known == bare.setup) return readings;
  }
  std::vector<Complex> readings =
      with_solver(tolerance, [&](Solver& solver) { return solver.solve(bare); }).base;
  const std::lock_guard lock(mutex_);
  latest_in_air_.emplace_front(std::move(bare.setup), readings);
  latest_in_air_.resize(std::min(latest_in_air_.size(), most_probes_in_air));
  return readings;
}

}  // namespace foucault
