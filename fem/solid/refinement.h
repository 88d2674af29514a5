#pragma once

#include <functional>

#include "foucault/fem/solid/system/adaptation.h"
#include "foucault/fem/solid/system/source_basis.h"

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
  /// For each scene, over (place, channel): what its defects add or, if it has none, its features.
  std::vector<Readings> readings;
  std::size_t unknowns = 0;
  double error = 0;
};

/// The job's readings, from ever better solves until two agree.
Refined refine(const Job& job, Accuracy accuracy,
               const std::function<double(const Readings& coarser, const Readings& finer)>& difference);

/// One mesh and one selection for all the s of a shared frequency.
class SharedSpace {
 public:
  /// `job_at` gives the job for a sinusoid within the frequency's band.
  SharedSpace(const Frequency& frequency, Accuracy accuracy,
              const std::function<Job(const Frequency&)>& job_at);

  [[nodiscard]] bool serves(Frequency frequency) const;
  /// With no estimate of its error.
  [[nodiscard]] Refined solve(const Job& job) const;

 private:
  Frequency frequency_;
  std::optional<Discretisation> on_;
  std::optional<Selection> selection_;
};

}  // namespace foucault::solid
