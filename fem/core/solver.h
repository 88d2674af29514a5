#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "foucault/fem/core/field_map.h"
#include "foucault/inspection/problem/inspection.h"
#include "foucault/support/error.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// One case's readings over (frequency, position, channel), the channels in the order of channels_of().
struct Response {
  std::vector<Complex> base;
  std::vector<Complex> delta;
  double estimated_error = 0;  ///< Of the worst scan, over its peak.
  std::size_t unknowns = 0;    ///< Of the largest linear system.

  /// Adds the readings of the next frequency.
  void append(const Response& next) {
    base.insert(base.end(), next.base.begin(), next.base.end());
    delta.insert(delta.end(), next.delta.begin(), next.delta.end());
    estimated_error = std::max(estimated_error, next.estimated_error);
    unknowns = std::max(unknowns, next.unknowns);
  }
};

/// A channel's reading per unit of its flux linkage or, for a sensor, of its flux density.
inline Complex reading_per_flux(const Probe& probe, const Channel& channel, const Frequency& frequency) {
  if (!channel.is_coil()) return 1;
  const double current = probe.slots.empty() ? probe.coils[channel.part].current : 0;  // see ProbeNetwork
  return frequency.s / (current != 0 ? current : 1);
}

/// Turns inspections into readings, to a tolerance: the error of a scan over its peak. It throws Error
/// where it cannot reach that. One thread uses it at a time. It keeps work that later inspections can
/// reuse, but no result depends on what it solved before.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual Response solve(const Inspection& inspection) = 0;

  /// The total field round the probe and the defects, with the probe at (x, z).
  virtual FieldMap fields(const Inspection& inspection, const Frequency& frequency, double x, double z) = 0;

  // Abilities that a solver may have. Without them, each inspection is solved by itself.

  /// One response for each shift of the defects along x, all from the same factorisations.
  virtual std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts);

  /// The response of `centre`, then one for each of `nearby`, whose numbers differ slightly from its own.
  /// Those are right to first order in the difference, on the centre's mesh morphed, so that difference
  /// quotients are smooth derivatives.
  virtual std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby);

  /// What solve_shifted() gives, from a discretisation that shares no choice with its own: other cells, far
  /// boundary and incident fields. Their difference shows the errors that a refinement cannot see.
  virtual std::vector<Response> cross_check(const Inspection& inspection, std::span<const double> shifts) {
    return solve_shifted(inspection, shifts);
  }
};

/// Thrown by a method that finds, only as it works, that an inspection is one for a more general method.
class Declined : public Error {
 public:
  using Error::Error;
};

/// A way of solving, and the inspections that it serves.
struct Method {
  bool (*can_solve)(const Inspection& inspection);
  std::unique_ptr<Solver> (*make)(double tolerance);
  bool takes_slots = false;  ///< Else it never sees a probe with time slots.
};

}  // namespace foucault
