#pragma once

#include <cstdint>
#include <vector>

#include "foucault/inspection/scenario.h"
#include "foucault/signals/signals.h"
#include "foucault/study/inversion/solver_pool.h"
#include "foucault/support/random.h"

namespace foucault {

struct StreamOptions {
  std::size_t batch_size = 64;
  std::uint64_t seed = 0;
  MeasurementEffects effects;  ///< Their `repeats` play no part.
};

/// An endless supply of a scenario's training cases, each drawn anew and given a bench's errors. The
/// [[case]] tables share a batch as they share the scenario. Any number of threads may use one.
class TrainingStream {
 public:
  /// With any effect, it solves a few cases at once: see `yardstick_`.
  TrainingStream(Scenario scenario, const StreamOptions& options, const Progress& progress = {});

  /// It depends on the seed and its number alone. A case that cannot be solved gets a warning, and another
  /// takes its place.
  [[nodiscard]] Signals batch(std::size_t number, const Progress& progress = {}) const;

 private:
  using Families = std::vector<CaseFamily>;

  [[nodiscard]] std::vector<Case> draw(const Families& families, std::size_t count, Random& random) const;
  /// Adds `count` clean cases.
  void add_cases(const Families& families, std::size_t count, Random& random, Signals& signals,
                 const Progress& progress) const;

  Scenario scenario_;
  StreamOptions options_;
  Families families_;
  /// The clean cases whose usual peak sets the effects that are shares of one. A batch's own would make the
  /// noise tell what the batch holds. It has none if there is no effect.
  Signals yardstick_;
  mutable SolverPool solvers_;
};

}  // namespace foucault
