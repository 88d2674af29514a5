#pragma once

#include <string>

#include "foucault/cli/command.h"

namespace foucault::cli {

/// The value of --output, which must be an HTML file: a slip must not put a page in place of signals.
std::string page_file(const Arguments& arguments);

/// `report` is in both programs, as only a scenario's needs the solver.
Command describe_report(int (*run)(const Arguments&));

}  // namespace foucault::cli
