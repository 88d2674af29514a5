#pragma once

#include "foucault/inspection/scenario.h"

namespace foucault {

/// What simulating a scenario takes, estimated without solving anything.
struct JobSize {
  double distinct_specimens = 0;  ///< Shifted copies count once.
  double bytes = 0;               ///< Of the HDF5 file.
  double core_seconds = 0;
};

JobSize estimate_job(const Scenario& scenario);

}  // namespace foucault
