#pragma once

#include <vector>

#include "foucault/inspection/problem/setup.h"

namespace foucault {

/// Where each of channels_of() looks: at its coil or sensor or, in a time slot, midway between what is driven
/// and what is read.
std::vector<Placement> channel_places(const Setup& setup);

}  // namespace foucault
