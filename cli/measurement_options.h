#pragma once

#include <vector>

#include "foucault/cli/command.h"

// The options that say how to read and correct a measurement, for every command that takes them.
namespace foucault::cli {

/// `own`, followed by those options.
std::vector<Option> with_measurement_options(std::vector<Option> own);

}  // namespace foucault::cli
