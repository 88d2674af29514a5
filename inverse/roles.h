#pragma once

#include <cstddef>

#include "foucault/signals/signals.h"

// Sorts cases by the part that they play in training.
namespace foucault::inverse {

/// The test cases alone, or all the others.
Signals cases_with_role(Signals signals, bool is_test);
/// All but the test cases; an InputError if that leaves none.
Signals training_cases(Signals signals);

/// Puts the sound cases last and counts the others. If all are sound, all count: then the specimen is learnt.
std::ptrdiff_t move_sound_cases_last(Signals& signals);

}  // namespace foucault::inverse
