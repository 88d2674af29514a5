#pragma once

#include "foucault/learning/core/archive.h"

namespace foucault::inverse {

/// Adds to a model's record of format version 1 the entries of version 2, with values that change no answer.
void migrate_version_1(learning::Record& record);

}  // namespace foucault::inverse
