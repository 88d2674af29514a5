#pragma once

#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/channels.h"
#include "foucault/signals/processing/match.h"
#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault {

/// The place of the channel or coil that a user names. A difference such as "lead-trail" is added if need be.
inline std::size_t choose_channel(Signals& signals, const std::string& name) {
  const std::vector<std::string> spellings{name, name + ".Z", name + ".V"};
  add_named_differences(signals, spellings);
  const std::vector<std::string> names = names_of(signals.channels);
  for (const std::string& spelling : spellings)
    for (std::size_t i = 0; i < names.size(); ++i)
      if (names[i] == spelling) return i;
  throw InputError("{}: there is no coil or channel '{}'{}", signals.source, name, suggestion(name, names));
}

/// The signals cut down to a user's choice of channel and of frequency, where there is one.
inline Signals chosen_readings(Signals signals, const std::optional<std::string>& channel,
                               std::optional<double> frequency_hz) {
  if (channel) {
    const std::size_t place = choose_channel(signals, *channel);
    signals = select_channels(signals, {signals.channels[place]}, "--channel");
  }
  return frequency_hz ? select_readings(signals, {*frequency_hz}, signals.channels, "--frequency") : signals;
}

}  // namespace foucault
