#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace foucault {

/// The end of a message about an unknown name: "; did you mean 'x'?", or the choices when none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace foucault
