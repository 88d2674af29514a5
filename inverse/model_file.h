#pragma once

#include <filesystem>

#include "foucault/inverse/model.h"
#include "foucault/support/hdf5.h"

// Models as HDF5; docs/reference/model-format.md gives the layout.
namespace foucault::inverse {

inline constexpr hdf5::Format model_format{"foucault model", 2};

/// Writes the file whole or not at all.
void save_model(const std::filesystem::path& file, const Model& model);
/// A damaged or foreign file, or one of a newer version, is an InputError.
Model load_model(const std::filesystem::path& file);

}  // namespace foucault::inverse
