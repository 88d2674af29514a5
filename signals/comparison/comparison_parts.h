#pragma once

#include <optional>

#include "foucault/signals/comparison/comparison.h"

namespace foucault {

/// Of the parts whose difference is more than noise, the worst. None if there is one frequency and channel.
std::optional<Comparison::Part> find_worst_part(const Comparison& comparison);

}  // namespace foucault
