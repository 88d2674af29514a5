#pragma once

#include "foucault/fem/core/solver.h"
#include "foucault/fem/drives/time_transform.h"

namespace foucault::drives {

/// Of a transient's range, the least that a late reading's error counts against.
inline constexpr double faintest_decayed = 1e-8;

/// One case's readings in time, with a row for each time and a column for each position and channel.
struct Traces {
  struct Part {
    RealRows readings;
    RealRows sizes;  ///< What their errors count against.
    /// Over `sizes`, at worst: the range of the answers, which the transform's error scales with,
    double range = 0;
    double terms = 0;  ///< and the terms that were summed, which their noise scales with.
  };

  /// From the response at the transform's frequencies. `faintest` of the range is the least size.
  Traces(const Setup& setup, const TimeTransform& transform, const Response& answers, double faintest);

  Part base;
  Part delta;
};

/// What scan_error() is for a pulse, with the floors of Traces as far as its readings alone show them.
double trace_error(const Setup& setup, const std::vector<Complex>& readings,
                   const std::vector<Complex>& reference);

/// The coils' currents over their `current`, for each frequency and position, given the impedances that they
/// show. All 1 without a voltage source.
ComplexRows current_shares(const Setup& setup, const TimeTransform& transform, const ComplexRows& readings);

}  // namespace foucault::drives
