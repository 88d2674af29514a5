#pragma once

#include <optional>

#include "foucault/signals/comparison.h"

namespace foucault {

/// Z, V or B: channels of one kind share a unit, and so can be pooled.
inline char kind_of_channel(const std::string& channel) { return channel[channel.rfind('.') + 1]; }

/// Of the parts whose difference is more than noise, the worst. None if there is one frequency and channel.
std::optional<Comparison::Part> find_worst_part(const Comparison& comparison);

}  // namespace foucault
