#include "foucault/cli/lab_solver.h"

#include "foucault/fem/simulate.h"
#include "foucault/study/lab_simulation.h"

namespace foucault::cli {

const LabSolver* linked_solver() {
  static constexpr LabSolver solver{
      simulate_as_measured, subtract_simulated_air, simulate_specimen,
      [](const Scenario& scenario, const Progress& progress) { return simulate(scenario, {progress}); }};
  return &solver;
}

}  // namespace foucault::cli
