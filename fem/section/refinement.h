#pragma once

#include "foucault/fem/section/incident/air_core_probe.h"
#include "foucault/fem/section/system/scattering.h"

namespace foucault::section {

/// What all solves at one frequency have in common.
struct Task {
  Frequency frequency;
  Accuracy accuracy;
  AirCoreFields& fields;

  [[nodiscard]] MeshPlan plan(const Problem& problem, const MergedScan& scan, int level) const {
    return plan_mesh(problem, scan.positions, frequency, accuracy, level);
  }
  /// The field of the bare layers, for the bodies that a plan drives.
  [[nodiscard]] Illumination layered(const Setup& setup, const MergedScan& scan, const MeshPlan& plan) const {
    return layered_illumination(fields.field(setup, frequency, plan.source.top), scan.positions);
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
