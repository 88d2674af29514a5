#include "foucault/cli/requests.h"

namespace foucault::cli {

const jobs::LabSolver& linked_solver() { hand_over_to_solver(); }

}  // namespace foucault::cli
