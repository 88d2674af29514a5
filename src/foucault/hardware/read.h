#pragma once

#include <filesystem>

#include "foucault/signals/signals.h"
#include "foucault/support/progress.h"

namespace foucault {

/// Reads signals from HDF5, a signal table or any file that imports without options, told by its content.
/// Every command reads signals through this. To write, see signals/write.h.
Signals read_signals(const std::filesystem::path& file, const Progress& progress = {});

}  // namespace foucault
