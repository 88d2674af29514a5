#pragma once

#include <filesystem>
#include <vector>

namespace foucault {

/// What is about to be written. A `scan` is signals that may finish one which broke off, and a `study` a
/// folder.
enum class Product { signals, scan, model, page, fields, scenario, study, masks };

/// Decides for every command what it may replace: an empty file, or foucault's own output of the same kind
/// that holds no measurement. Anything else is an InputError unless `force`, and so is one of the `inputs` in
/// any case.
void protect_original(const std::filesystem::path& output, Product product, bool force = false,
                      const std::vector<std::filesystem::path>& inputs = {});

}  // namespace foucault
