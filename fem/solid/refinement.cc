#include "foucault/fem/solid/refinement.h"

#include "foucault/support/error.h"

namespace foucault::solid {
namespace {

/// The bound on the sources' error, as a share of the tolerance. It lies about five times above that error.
constexpr double sources_share = 0.15;

/// A solve's error over its difference from the one before, which errs at least 2.7 times as much.
constexpr double error_per_difference = 0.6;

/// The coarsest mesh that usually meets a tolerance.
int first_attempt(double tolerance) {
  return tolerance >= 0.07 ? 0 : tolerance >= 5e-3 ? 1 : tolerance >= 7e-4 ? 2 : 3;
}

double noise_allowed(const Scene& scene, double usual) {
  return scene.frequency.shared ? std::min(usual, scene.frequency.shared->noise) : usual;
}

Resolution resolution_for(Accuracy accuracy, int attempt) {
  return accuracy.is_unrelated ? unrelated_to(resolution_of(attempt)) : resolution_of(attempt);
}

Refined with_nearby(const Job& job, Scattering& scattering, Refined own) {
  for (const LitScene& nearby : std::span(job.scenes).subspan(1))
    own.readings.push_back(job.basis.readings(nearby.scene, scattering.nearby_couplings(nearby)));
  return own;
}

}  // namespace

Job::Job(std::vector<LitScene> lit, double tolerance)
    : scenes(std::move(lit)),
      basis(scenes.front(), Sizes(scenes.front().scene, resolution_of(0)),
            noise_allowed(scenes.front().scene, sources_share * tolerance)) {}

Refined refine(const Job& job, Accuracy accuracy,
               const std::function<double(const Readings& coarser, const Readings& finer)>& difference) {
  const LitScene& lit = job.scenes.front();
  double error = infinity;
  for (int attempt = first_attempt(accuracy.tolerance); attempt <= finest_attempt; ++attempt) {
    const Discretisation on(lit.scene, resolution_for(accuracy, attempt));
    Scattering scattering(on, lit, job.basis.sources());
    Adaptation adaptation(on, scattering, job.basis.goals(lit.scene), accuracy.tolerance);
    Readings coarser = job.basis.readings(lit.scene, adaptation.solve(0));
    for (int level = 1; level <= Adaptation::last_level; ++level) {
      Readings finer = job.basis.readings(lit.scene, adaptation.solve(level));
      error = error_per_difference * difference(coarser, finer);
      if (error <= accuracy.tolerance)
        return with_nearby(
            job, scattering,
            {{std::move(finer)}, static_cast<std::size_t>(adaptation.selection().size()), error});
      coarser = std::move(finer);
    }
  }
  throw Error(
      "cannot reach the tolerance of {:g} at {:g} Hz: the finest mesh leaves an error of about {:.1e}",
      accuracy.tolerance, lit.scene.frequency.highest_hz, error);
}

SharedSpace::SharedSpace(const Frequency& frequency, Accuracy accuracy,
                         const std::function<Job(const Frequency&)>& job_at)
    : frequency_(frequency) {
  const int level = frequency.shared.value_or(Frequency::Shared{}).level;
  // Within this ratio the skin changes fourfold, which the functions for its two ends cover between them.
  constexpr double widest_step = 16;
  const double span = frequency.highest_hz / frequency.lowest_hz;
  const int steps = static_cast<int>(std::ceil(std::log(span) / std::log(widest_step)));
  for (int step = 0; step <= steps; ++step) {
    Frequency sinusoid = frequency;
    sinusoid.s = Frequency(frequency.lowest_hz * std::pow(span, step / std::max<double>(steps, 1))).s;
    sinusoid.shared.reset();
    const Job job = job_at(sinusoid);
    const int attempt = first_attempt(accuracy.tolerance) + level / Adaptation::last_level;
    if (attempt > finest_attempt || level > Adaptation::last_level + 1)
      throw Error("the finest mesh does not reach the tolerance");
    if (!on_) on_.emplace(job.scenes.front().scene, resolution_for(accuracy, attempt));
    Scattering scattering(*on_, job.scenes.front(), job.basis.sources());
    Adaptation adaptation(*on_, scattering, job.basis.goals(job.scenes.front().scene), accuracy.tolerance);
    adaptation.solve(level);
    if (!selection_) selection_.emplace(adaptation.selection());
    selection_->unite(adaptation.selection());
  }
}

bool SharedSpace::serves(Frequency frequency) const {
  frequency.s = frequency_.s;
  return frequency == frequency_;
}

Refined SharedSpace::solve(const Job& job) const {
  const LitScene& lit = job.scenes.front();
  Scattering scattering(*on_, lit, job.basis.sources());
  return with_nearby(job, scattering,
                     {{job.basis.readings(lit.scene, scattering.couplings(*selection_))},
                      static_cast<std::size_t>(selection_->size())});
}

}  // namespace foucault::solid
