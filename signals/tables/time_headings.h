#pragma once

#include "foucault/signals/tables/heading.h"

// Seconds and amperes are no units to parse_unit(), as "R_s" and "Coil A" would then have one.

namespace foucault {

/// The seconds in "s", "ms", "µs", "ns" or their longer spellings.
std::optional<double> seconds_in(std::string_view unit);

/// Whether it is "Time (ms)", "t/us", "time_s", "TIME", "Second" or the like.
bool is_time(const Heading& heading);
/// The seconds in the unit that a heading states, if it states one of time.
std::optional<double> time_unit(const Heading& heading);
/// Likewise the amperes.
std::optional<double> current_unit(const Heading& heading);

}  // namespace foucault
