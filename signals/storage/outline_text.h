#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "foucault/signals/case_info.h"

// Outlines as well-known text (WKT), which Shapely and every GIS library read.
namespace foucault {

/// A MULTIPOLYGON; empty if there are no outlines.
std::string outlines_text(const std::vector<OutlineMm>& outlines);

/// From a POLYGON or a MULTIPOLYGON without holes; nothing if it is neither.
std::optional<std::vector<OutlineMm>> outlines_in(std::string_view text);

}  // namespace foucault
