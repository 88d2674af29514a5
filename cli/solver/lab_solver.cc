#include "foucault/cli/requests.h"
#include "foucault/jobs/solving/solving_jobs.h"

namespace foucault::cli {

const jobs::LabSolver& linked_solver() { return jobs::lab_solver(); }

}  // namespace foucault::cli
