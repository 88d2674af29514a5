#include "foucault/fem/section/cores/meshed_cores.h"

#include "foucault/support/error.h"

namespace foucault::section {
namespace {

struct Stacked {
  std::vector<std::vector<ComplexRows>> readings;  ///< By problem and order.
  std::size_t unknowns = 0;
};

Stacked at_each_position(std::span<const Problem> problems, const MergedScan& scan, const Task& task,
                         int level, Scattering::Orders orders) {
  Stacked stacked{std::vector<std::vector<ComplexRows>>(problems.size())};
  for (Eigen::Index row = 0; const double x : scan.positions) {
    const MergedScan here(Scan{{x / millimetre}, {}});
    const MeshPlan plan = task.plan(with_cores_as_features(problems.front(), x), here, level);
    std::vector<Scene> scenes;
    for (const Problem& problem : problems) {
      scenes.push_back(task.scene(problem, here, plan));
      scenes.back().problem = with_cores_as_features(problem, x);
    }
    const Scattering scattering(std::move(scenes), here, plan);
    stacked.unknowns = std::max<std::size_t>(stacked.unknowns, scattering.discretised().space.unknowns());
    for (std::size_t i = 0; i < problems.size(); ++i) {
      const std::vector<ComplexRows> own = scattering.readings(i, orders);
      stacked.readings[i].resize(own.size(),
                                 ComplexRows(row == 0 ? scan.positions.size() : 0, own.front().cols()));
      for (std::size_t order = 0; order < own.size(); ++order)
        stacked.readings[i][order].row(row) = own[order];
    }
    ++row;
  }
  return stacked;
}

}  // namespace

Refined solve_position_by_position(std::span<const Problem> problems, const MergedScan& scan,
                                   const Task& task, const Judge& judge) {
  using enum Scattering::Orders;
  Refined refined;
  if (const auto& shared = task.frequency.shared) {
    const Stacked stacked = at_each_position(problems, scan, task, std::max(shared->level - 1, 0),
                                             shared->level == 0 ? lower_and_own : own);
    for (const std::vector<ComplexRows>& orders : stacked.readings)
      refined.readings.push_back(orders.front());
    refined.unknowns = stacked.unknowns;
    return refined;
  }
  ComplexRows coarser;
  for (int level = 0; level <= finest_level && refined.readings.empty(); ++level) {
    const Stacked stacked = at_each_position(problems, scan, task, level, level == 0 ? lower_and_own : own);
    const std::vector<ComplexRows>& centre = stacked.readings.front();
    refined.error = judge.error(level == 0 ? centre.front() : coarser, centre.back());
    refined.unknowns = stacked.unknowns;
    coarser = centre.back();
    if (!(refined.error <= judge.tolerance)) continue;
    for (const std::vector<ComplexRows>& orders : stacked.readings) refined.readings.push_back(orders.back());
  }
  return refined;
}

}  // namespace foucault::section
