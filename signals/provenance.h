#pragma once

#include <algorithm>
#include <string_view>

#include "foucault/signals/signals.h"

// What the history of signals says of where they came from.
namespace foucault {

// How these steps start.
inline constexpr std::string_view acquired_step = "acquired with ";
inline constexpr std::string_view gaps_step = "left out ";
inline constexpr std::string_view imported_step = "imported ";
inline constexpr std::string_view joined_step = "joined ";

inline bool has_step(const Signals& signals, std::string_view start) {
  return std::ranges::any_of(signals.history,
                             [&](const std::string& step) { return step.starts_with(start); });
}

/// Whether any of the cases came from an instrument. The virtual bench counts, as a rehearsal of the real
/// one.
inline bool has_measurements(const Signals& signals) {
  return signals.origin == Signals::Origin::measured || has_step(signals, acquired_step) ||
         has_step(signals, imported_step);
}

/// Whether these are what `acquire` wrote, and not something made from that.
inline bool is_as_acquired(const Signals& signals) {
  return !signals.history.empty() &&
         (signals.history.back().starts_with(acquired_step) || signals.history.back().starts_with(gaps_step));
}

}  // namespace foucault
