#pragma once

#include <functional>

#include "foucault/fem/core/solver.h"

namespace foucault::drives {

/// One call of a solver, with another drive in the place of its inspections' own.
struct Call {
  /// Those of the responses. The first is the centre, whose errors are judged.
  std::vector<const Inspection*> inspections;
  std::size_t judged = 1;  ///< So many first responses are held to the tolerance.
  std::function<std::vector<Response>(const Drive&)> solve;
};

/// Without any, the readings are closed forms.
inline bool has_meshed_parts(const Inspection& inspection) {
  return !inspection.defects.empty() || !inspection.setup.specimen.features.empty() ||
         !inspection.setup.probe.cores.empty();
}

inline Inspection driven_by(const Inspection& inspection, const Drive& drive) {
  const Setup& setup = inspection.setup;
  return {{setup.specimen, setup.probe, drive, setup.scan}, inspection.defects};
}

}  // namespace foucault::drives
