#pragma once

#include <filesystem>

#include "foucault/hardware/formats/import_options.h"

namespace foucault {

/// What a command is about to write.
enum class Product { picture, derived_signals, simulated_signals, model };

/// An InputError if `output` is recognised as something that cannot be made again, and that is not an earlier
/// `product`. `options` are those that the command reads its own tables with.
void protect_original(const std::filesystem::path& output, Product product,
                      const ImportOptions& options = {});

}  // namespace foucault
