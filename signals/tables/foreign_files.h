#pragma once

#include <string_view>

namespace foucault {

/// An InputError that says what the file is and how its numbers get in, if its first bytes are those of a
/// format that labs keep tables in but that is not text.
void refuse_foreign_file(std::string_view file, std::string_view start);

}  // namespace foucault
