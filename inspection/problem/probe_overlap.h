#pragma once

#include <optional>
#include <utility>

#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault {

/// A core, and another piece that shares some of its room. Windings may share theirs, as bifilar ones do.
std::optional<std::pair<ProbePiece, ProbePiece>> first_overlap(const Setup& setup);

}  // namespace foucault
