#pragma once

#include "foucault/study/run.h"

namespace foucault::study {

/// Trains and tests every variant that the scenario's comparisons ask for, on its simulated signals.
std::vector<Variant> train_variants(const Scenario& scenario, const Signals& signals,
                                    const Progress& progress);

}  // namespace foucault::study
