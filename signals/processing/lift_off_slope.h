#pragma once

#include <algorithm>
#include <optional>

#include "foucault/signals/signals.h"

namespace foucault {

/// How a series changes with the probe's gap, if that is known and gives it a direction to be read across. A
/// balanced channel, with under 1 % of the response of the strongest one like it, has none.
inline std::optional<Complex> telling_lift_off_slope(const Signals& signals, std::size_t case_index,
                                                     std::size_t sample, std::size_t channel) {
  const auto slope_of = [&](std::size_t each) {
    return signals.series_info(case_index, sample, each).lift_off_slope.value_or(0);
  };
  const ChannelInfo& own = signals.channels[channel];
  if (own.parts != ChannelInfo::Parts::both || !own.minus.empty()) return std::nullopt;
  double strongest = 0;
  for (std::size_t each = 0; each < signals.channels.size(); ++each)
    if (signals.channels[each].base_unit() == own.base_unit())
      strongest = std::max(strongest, std::abs(slope_of(each)));
  return std::abs(slope_of(channel)) > 0.01 * strongest ? std::optional(slope_of(channel)) : std::nullopt;
}

}  // namespace foucault
