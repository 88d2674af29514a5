#pragma once

#include "foucault/cli/command.h"
#include "foucault/support/progress.h"

namespace foucault::cli {

/// Shows warnings on stderr and, unless --quiet, the progress and time left of work that takes a while.
Progress console_progress(const Arguments& arguments);

}  // namespace foucault::cli
