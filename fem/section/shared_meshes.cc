#include "foucault/fem/section/shared_meshes.h"

#include "foucault/support/error.h"

namespace foucault::section {

SharedMeshes::Known& SharedMeshes::known(std::span<const Problem> problems, const MergedScan& scan,
                                         const Task& task, int mesh_level) {
  Known wanted{
      {problems.begin(), problems.end()}, scan.positions, scan.rows, task.frequency, task.accuracy.tolerance};
  for (Problem& problem : wanted.problems) problem.setup.drive = {};
  wanted.band.s = 0;
  wanted.band.shared = {mesh_level, task.frequency.shared.value_or(Frequency::Shared()).noise};
  const auto key = [](const Known& each) {
    return std::tie(each.band, each.tolerance, each.positions, each.rows, each.problems);
  };
  for (Known& each : known_)
    if (key(each) == key(wanted)) return each;
  constexpr std::size_t most_kept = 4;  // the features', the defects', and those of the case before
  if (known_.size() == most_kept) known_.pop_front();
  return known_.emplace_back(std::move(wanted));
}

Refined SharedMeshes::solve(std::span<const Problem> problems, const MergedScan& scan, const Task& task) {
  using enum Scattering::Orders;
  const int level = task.frequency.shared.value_or(Frequency::Shared()).level;
  const int mesh_level = std::max(level - 1, 0);
  if (mesh_level > finest_level) throw Error("there is no finer mesh");
  Known& shared = known(problems, scan, task, mesh_level);
  const auto solved =
      std::ranges::find(shared.at_level_1, task.frequency.s, &std::pair<Complex, Refined>::first);
  if (level == 1 && solved != shared.at_level_1.end()) return solved->second;

  const MeshPlan plan = task.plan(problems.front(), scan, mesh_level);
  std::vector<Scene> scenes;
  for (const Problem& problem : problems) scenes.push_back(task.scene(problem, scan, plan));
  const Scattering scattering(std::move(scenes), scan, plan, shared.meshing);
  shared.meshing = scattering.meshing();
  Refined lowest{.unknowns = static_cast<std::size_t>(scattering.discretised().space.unknowns())};
  Refined highest = lowest;
  for (std::size_t i = 0; i < scattering.scenes(); ++i) {
    // Only the first problem's error is judged.
    const std::vector<ComplexRows> readings =
        scattering.readings(i, level == 0 && i == 0 ? lower_and_own : own);
    lowest.readings.push_back(readings.front());
    highest.readings.push_back(readings.back());
  }
  if (level == 0 && solved == shared.at_level_1.end())
    shared.at_level_1.emplace_back(task.frequency.s, std::move(highest));
  return lowest;
}

}  // namespace foucault::section
