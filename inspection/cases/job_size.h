#pragma once

#include "foucault/inspection/cases/work_units.h"

namespace foucault {

/// What simulating a scenario takes, estimated without solving anything.
struct JobSize {
  struct Guess {
    WorkUnit unit;
    double seconds = 0;
  };

  double distinct_specimens = 0;  ///< Shifted copies count once.
  double bytes = 0;               ///< Of the HDF5 file.
  double core_seconds = 0;        ///< A rough guess; `likely_seconds` improves on it by a trial.
  std::vector<Guess> sample;      ///< Units from all over the job.
};

JobSize estimate_job(const Scenario& scenario);

}  // namespace foucault
