#pragma once

#include <filesystem>

#include "foucault/inspection/keys/keys.h"

namespace foucault {

/// Gives the curve of the key at `path` its points, in A/m and T from the origin, if it only names a steel or
/// a file. A curve that falls, or that no material has, is a KeyError.
void complete_bh_table(Curve& curve, const std::string& path, const std::filesystem::path& scenario);

}  // namespace foucault
