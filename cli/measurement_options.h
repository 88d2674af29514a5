#pragma once

#include <string>
#include <vector>

#include "foucault/cli/command.h"
#include "foucault/hardware/import.h"

// The options that say how to read and correct a measurement, for every command that takes them.
namespace foucault::cli {

/// `own`, followed by those options.
std::vector<Option> with_measurement_options(std::vector<Option> own);

/// The plan for these files that the options give. It reads the reference files.
ImportPlan measurement_plan(const Arguments& arguments, const std::vector<std::string>& files,
                            const Progress& progress);

/// Writes them, and prints what they hold.
void write_derived_signals(const std::string& file, const Signals& signals);

}  // namespace foucault::cli
