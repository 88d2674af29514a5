#pragma once

#include <filesystem>

#include "foucault/signals/signals.h"

namespace foucault {

enum class SignalFormat { csv, hdf5 };

/// The format that an output's extension asks for. Call it before long work: any other is an InputError.
SignalFormat output_format(const std::filesystem::path& file);

/// Writes CSV or HDF5, by the extension. To read, see hardware/read.h.
void write_signals(const std::filesystem::path& file, const Signals& signals);

}  // namespace foucault
