#include "foucault/fem/solid/refinement.h"

#include "foucault/support/error.h"

namespace foucault::solid {
namespace {

// The bounds on these two errors, as shares of the tolerance. Each lies about five times above its error.
constexpr double sources_share = 0.15;
constexpr double iteration_share = 0.3;

/// An attempt's error over its difference from the one before, which errs at least 3.5 times as much.
constexpr double error_per_difference = 0.4;

/// The attempt before the first that usually meets a tolerance.
int first_attempt(double tolerance) { return tolerance >= 0.07 ? 0 : tolerance >= 3e-3 ? 1 : 2; }

double noise_allowed(const Scene& scene, double usual) {
  return scene.frequency.shared ? std::min(usual, scene.frequency.shared->noise) : usual;
}

void add_to(Readings& sum, const Readings& part, double factor = 1) {
  sum.resize(part.size());
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * part[i];
}

Scattered summed(std::span<const Job> jobs, bool with_nearby, const Resolution& resolution,
                 double tolerance) {
  Scattered total;
  for (const Job& job : jobs) {
    const Scattered own =
        scatter(std::span(job.scenes).first(with_nearby ? job.scenes.size() : 1), job.basis, resolution,
                noise_allowed(job.scenes.front().scene, iteration_share * tolerance));
    total.readings.resize(own.readings.size());
    for (std::size_t i = 0; i < own.readings.size(); ++i) add_to(total.readings[i], own.readings[i]);
    total.unknowns = std::max(total.unknowns, own.unknowns);
  }
  return total;
}

}  // namespace

Job::Job(std::vector<LitScene> lit, double tolerance)
    : scenes(std::move(lit)),
      basis(scenes.front().scene, Sizes(scenes.front().scene, resolution_of(0)), *scenes.front().field,
            noise_allowed(scenes.front().scene, sources_share * tolerance)) {}

Refined refine(std::span<const Job> jobs, Accuracy accuracy,
               const std::function<double(const Readings& coarser, const Readings& finer)>& difference) {
  const auto attempted = [&](int attempt, bool with_nearby) {
    const Resolution usual = resolution_of(attempt);
    return summed(jobs, with_nearby, accuracy.is_unrelated ? unrelated_to(usual) : usual, accuracy.tolerance);
  };
  // Differences to nearby scenes need few digits, so the first attempt gives them.
  const int first = first_attempt(accuracy.tolerance);
  if (const auto& shared = jobs.front().scenes.front().scene.frequency.shared) {
    if (first + shared->level > finest_attempt) throw Error("the finest mesh does not reach the tolerance");
    return {attempted(first + shared->level, true)};
  }
  Scattered result = attempted(first, true);
  double error = infinity;
  for (int attempt = first + 1; attempt <= finest_attempt; ++attempt) {
    const Scattered finer = attempted(attempt, false);
    const Readings coarser = result.readings.front();
    error = error_per_difference * difference(coarser, finer.readings.front());
    for (Readings& readings : result.readings) {
      add_to(readings, coarser, -1);
      add_to(readings, finer.readings.front());
    }
    result.unknowns = finer.unknowns;
    if (error <= accuracy.tolerance) return {std::move(result), error};
  }
  throw Error(
      "cannot reach the tolerance of {:g} at {:g} Hz: the finest mesh leaves an error of about {:.1e}",
      accuracy.tolerance, jobs.front().scenes.front().scene.frequency.highest_hz, error);
}

}  // namespace foucault::solid
