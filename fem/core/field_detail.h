#pragma once

#include <vector>

#include "foucault/inspection/problem/setup.h"

namespace foucault {

/// For each of pieces_of(), the least length over which its field changes much at the face of the layers.
std::vector<double> field_details(const Setup& setup);

}  // namespace foucault
