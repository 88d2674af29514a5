#include "foucault/fem/section/refinement.h"

#include "foucault/fem/section/cores/meshed_cores.h"
#include "foucault/fem/section/shared_meshes.h"
#include "foucault/support/error.h"

namespace foucault::section {

Refined refine(const std::function<Scattering(int level)>& at_level, int last_level, const Judge& judge) {
  using enum Scattering::Orders;
  Refined refined;
  ComplexRows coarser;
  for (int level = 0; level <= last_level; ++level) {
    const Scattering scattering = at_level(level);
    const std::vector<ComplexRows> readings = scattering.readings(0, level == 0 ? lower_and_own : own);
    refined.error = judge.error(level == 0 ? readings.front() : coarser, readings.back());
    refined.unknowns = scattering.discretised().space.unknowns();
    coarser = readings.back();
    if (!(refined.error <= judge.tolerance)) continue;
    refined.readings.push_back(readings.back());
    for (std::size_t i = 1; i < scattering.scenes(); ++i)
      refined.readings.push_back(scattering.readings(i, own).back());
    break;
  }
  return refined;
}

Refined solve_together(std::span<const Problem> problems, const MergedScan& scan, const Task& task,
                       const Judge& judge) {
  const Problem& centre = problems.front();
  if (!centre.has_defects()) {
    const ComplexRows none =
        ComplexRows::Zero(std::ssize(scan.positions), task.sound(centre.setup)->network().linkages());
    return {std::vector(problems.size(), none)};
  }
  const auto at_level = [&](int level) {
    const MeshPlan plan = task.plan(centre, scan, level);
    std::vector<Scene> scenes;
    for (const Problem& problem : problems) scenes.push_back(task.scene(problem, scan, plan));
    return Scattering(std::move(scenes), scan, plan);
  };
  const bool meshes_cores = task.coupling == CoreCoupling::by_mesh;
  if (task.frequency.shared && !meshes_cores) return task.shared_meshes.solve(problems, scan, task);
  Refined refined = meshes_cores ? solve_position_by_position(problems, scan, task, judge)
                                 : refine(at_level, finest_level, judge);
  if (refined.readings.empty())
    throw Error(
        "cannot reach the tolerance of {:g} at {:g} Hz: the finest mesh leaves an error of about {:.1e}",
        judge.tolerance, task.frequency.highest_hz, refined.error);
  return refined;
}

}  // namespace foucault::section
