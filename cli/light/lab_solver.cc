#include "foucault/cli/lab_solver.h"

namespace foucault::cli {

const LabSolver& lab_solver() { hand_over_to_solver(); }

}  // namespace foucault::cli
