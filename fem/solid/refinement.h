#pragma once

#include <functional>

#include "foucault/fem/solid/system/scattering.h"

namespace foucault::solid {

using Readings = std::vector<Complex>;

/// One group of bodies at one frequency: its scene, then nearby ones.
struct Job {
  Job(std::vector<LitScene> lit, double tolerance);

  std::vector<LitScene> scenes;
  SourceBasis basis;
};

struct Accuracy {
  double tolerance = 0;
  bool is_unrelated = false;  ///< On meshes that share nothing with the usual ones.
};

struct Refined {
  Scattered scattered;
  double error = 0;
};

/// The sum of the jobs' readings, from ever finer attempts until two agree.
Refined refine(std::span<const Job> jobs, Accuracy accuracy,
               const std::function<double(const Readings& coarser, const Readings& finer)>& difference);

}  // namespace foucault::solid
