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

/// The calls of study/lab_simulation.h.
struct LabSolver {
  Signals (*simulate_as_measured)(const Scenario&, const Signals&, const ComparisonOptions&);
  void (*subtract_simulated_air)(Signals&);
  Signals (*simulate_specimen)(const Scenario&, const std::optional<std::string>&);
};

/// Each program defines this: foucault by handing over to foucault-solver.
const LabSolver& lab_solver();

}  // namespace foucault::cli
