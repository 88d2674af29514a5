#pragma once

#include "foucault/cli/command.h"
#include "foucault/support/progress.h"

namespace foucault::cli {

/// Such as "40 s", "12 min" or "2.5 h".
std::string spoken_duration(double seconds);

/// Shows warnings on stderr and, unless --quiet, the progress and time left of work that takes a while.
Progress console_progress(const Arguments& arguments);

}  // namespace foucault::cli
