#pragma once

#include <optional>
#include <string>

#include "foucault/cli/command.h"
#include "foucault/hardware/read.h"
#include "foucault/inspection/scenario.h"
#include "foucault/signals/comparison/comparison.h"
#include "foucault/signals/tables/text.h"

// Commands that take a scenario or signals are in both programs, so that signals never load the solver.
namespace foucault::cli {

/// The calls of study/lab_simulation.h and fem/simulate.h.
struct LabSolver {
  Signals (*simulate_as_measured)(const Scenario&, const Signals&, const ComparisonOptions&);
  void (*subtract_simulated_air)(Signals&);
  Signals (*simulate_specimen)(const Scenario&, const std::optional<std::string>&);
  Signals (*simulate)(const Scenario&, const Progress&);
};

/// Each program defines this. It is null in foucault, where a command that needs it calls
/// `hand_over_to_solver`.
const LabSolver* linked_solver();

}  // namespace foucault::cli
