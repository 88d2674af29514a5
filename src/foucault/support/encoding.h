#pragma once

#include <optional>
#include <string>

namespace foucault {

/// A file's bytes as UTF-8 with no byte-order mark, also from UTF-16 or Windows-1252. None if it is not text.
std::optional<std::string> as_utf8(std::string bytes);

}  // namespace foucault
