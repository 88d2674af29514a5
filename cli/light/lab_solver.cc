#include "foucault/cli/lab_solver.h"

namespace foucault::cli {

const LabSolver* linked_solver() { return nullptr; }

}  // namespace foucault::cli
