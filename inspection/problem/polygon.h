#pragma once

#include <optional>
#include <span>
#include <utility>

#include "foucault/inspection/problem/inspection.h"

namespace foucault {

/// The first two edges that cross, touch or fold back on each other; none in a simple polygon.
/// Edge i runs from vertex i to the next.
std::optional<std::pair<std::size_t, std::size_t>> crossing_edges(std::span<const SectionPoint> polygon);

}  // namespace foucault
