#pragma once

#include <string>
#include <string_view>

namespace foucault {

/// The "Z" of "lead.Z", or the "Bx" of "gmr.Bx".
inline std::string channel_symbol(const std::string& channel) {
  return channel.substr(channel.rfind('.') + 1);
}

/// "Ω", "V" or "T"; empty if the name does not tell.
inline std::string_view channel_unit(const std::string& channel) {
  const std::string symbol = channel_symbol(channel);
  if (symbol == "Bx" || symbol == "By" || symbol == "Bz") return "T";
  return symbol == "Z" ? "Ω" : symbol == "V" ? "V" : "";
}

}  // namespace foucault
