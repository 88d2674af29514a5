#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "foucault/inspection/keys/keys.h"

namespace foucault {

/// Fills the keys' targets from TOML, refusing any key or value that they do not declare, then calls
/// `check`. A KeyError from either becomes an InputError that starts with the source and the key's line.
void read_toml(std::string_view text, const std::string& source, const Keys& keys,
               const std::function<void()>& check);

/// Every key that has a value. Numbers read back exactly.
std::string write_toml(const Keys& keys);
/// The key's value as it would stand after "="; empty if it has none.
std::string toml_value(const Key& key);

}  // namespace foucault
