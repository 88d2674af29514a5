#pragma once

#include <filesystem>

#include "foucault/signals/signals.h"
#include "foucault/support/progress.h"

namespace foucault {

/// A scenario is told by its name, which ends in .toml.
bool is_scenario_file(const std::filesystem::path& file);

/// Reads signals from HDF5, a signal table or any file that imports without options, told by its content.
/// Every command reads signals through this. To write, see signals/write.h.
Signals read_signals(const std::filesystem::path& file, const Progress& progress = {});

}  // namespace foucault
