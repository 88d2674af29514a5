#pragma once

#include <array>
#include <string_view>

#include "foucault/learning/core/archive.h"

namespace foucault::inverse {

/// Adds to a model's record of format version 1 the entries of version 2, with values that change no answer.
void migrate_version_1(learning::Record& record);

/// Effects that a file holds only if they were stated.
inline constexpr std::array<std::string_view, 2> optional_effects{"tilt_deg", "eccentricity_mm"};
/// Sets those that it lacks to 0.
void add_optional_effects(learning::Record& record);

}  // namespace foucault::inverse
