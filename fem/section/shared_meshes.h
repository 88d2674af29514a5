#pragma once

#include <list>

#include "foucault/fem/section/refinement.h"

namespace foucault::section {

/// Solves the frequencies that share a discretisation, and keeps what they have in common: the latest meshes,
/// and the higher order's readings that the lower one's leave for the next level.
class SharedMeshes {
 public:
  /// At the level of the task's frequency. Levels 0 and 1 are the two orders on the first mesh.
  Refined solve(std::span<const Problem> problems, const MergedScan& scan, const Task& task);

 private:
  struct Known {
    std::vector<Problem> problems;  ///< Without their drives.
    std::vector<double> positions;
    std::vector<std::vector<Eigen::Index>> rows;
    Frequency band;
    double tolerance;
    std::shared_ptr<const Scattering::Meshing> meshing;
    std::vector<std::pair<Complex, Refined>> at_level_1;
  };

  Known& known(std::span<const Problem> problems, const MergedScan& scan, const Task& task, int mesh_level);

  std::list<Known> known_;
};

}  // namespace foucault::section
