#pragma once

#include <optional>
#include <string>

#include "foucault/inspection/scenario.h"
#include "foucault/signals/comparison/comparison.h"

// Simulations that stand beside a measurement, or in for one.
namespace foucault {

/// The cases that pair with the measured ones, solved at the measured positions and at the measured
/// frequencies within the scenario's range, and as changes from air where the measurement is one.
Signals simulate_as_measured(const Scenario& scenario, const Signals& measured,
                             const ComparisonOptions& options);

/// Turns simulated signals that record their scenario into changes from air.
void subtract_simulated_air(Signals& simulated);

/// The case of that name, or the first, for the virtual bench to answer from.
Signals simulate_specimen(const Scenario& scenario, const std::optional<std::string>& case_name);

}  // namespace foucault
