#pragma once

#include <list>

#include "foucault/fem/drives/call.h"
#include "foucault/fem/drives/traces.h"

namespace foucault::drives {

/// Solves pulses with a solver of sinusoids, and holds every time to the tolerance.
class Pulses {
 public:
  Pulses(Solver& solver, double tolerance);

  std::vector<Response> solve(const Call& call);

 private:
  /// How closely the answers must be combined, and be solved for.
  struct Demands {
    double accuracy;
    double noise;
  };
  [[nodiscard]] Demands demands_of(const Traces::Part& part) const;
  Demands likely_demands(const Inspection& inspection);
  const TimeTransform& transform(const Inspection& inspection, double accuracy);

  Solver& solver_;
  double tolerance_;
  double faintest_;
  std::list<TimeTransform> transforms_;  // the latest few
  std::optional<std::pair<Setup, Demands>> latest_demands_;
};

}  // namespace foucault::drives
