#pragma once

#include "foucault/fem/section/probe_fields.h"
#include "foucault/fem/section/system/scattering.h"

namespace foucault::section {

class SharedMeshes;

/// What all solves at one frequency have in common.
struct Task {
  Frequency frequency;
  Accuracy accuracy;
  ProbeFields& fields;
  SharedMeshes& shared_meshes;
  CoreCoupling coupling = CoreCoupling::by_modes;
  std::shared_ptr<const Setup> centre;  ///< Of nearby problems.

  [[nodiscard]] MeshPlan plan(const Problem& problem, const MergedScan& scan, int level) const {
    return plan_mesh(problem, scan.positions, frequency, accuracy, level);
  }
  [[nodiscard]] std::shared_ptr<SoundSection> sound(const Setup& setup, double shallowest = 0) const {
    return fields.field(setup, frequency, {shallowest, coupling, centre.get()});
  }
  /// In the field of the bare layers, for the bodies that a plan drives.
  [[nodiscard]] Scene scene(const Problem& problem, const MergedScan& scan, const MeshPlan& plan) const {
    const std::shared_ptr<SoundSection> field = sound(problem.setup, plan.source.top);
    return {problem, {field, &field->network()}, layered_illumination(field, scan.positions)};
  }
};

/// Tells the error of coarser readings from finer ones, and how much of it is allowed.
struct Judge {
  std::function<double(const ComplexRows& coarser, const ComplexRows& finer)> error;
  double tolerance = 0;
};

struct Refined {
  std::vector<ComplexRows> readings;  ///< One for each problem, or none if the tolerance was not met.
  double error = 0;
  std::size_t unknowns = 0;
};

/// Compares two orders at level 0, then each level with the one before, until two agree. The finer is
/// returned; its error is mostly a tenth of their difference.
Refined refine(const std::function<Scattering(int level)>& at_level, int last_level, const Judge& judge);

/// With all bodies on one mesh, in the field of the bare layers. The problems after the first are nearby.
/// Throws Error if the tolerance is out of reach.
Refined solve_together(std::span<const Problem> problems, const MergedScan& scan, const Task& task,
                       const Judge& judge);

}  // namespace foucault::section
