#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace foucault {

/// A line of G-code in lower case, such as "g1 x2.5 f300".
struct GcodeLine {
  std::vector<int> g_codes;
  std::map<char, double> words;  ///< Those of the other letters.

  /// Nothing if a word is malformed.
  static std::optional<GcodeLine> parse(std::string_view line);
  [[nodiscard]] bool has(int g_code) const;
  [[nodiscard]] std::optional<double> word(char letter) const;
  [[nodiscard]] std::optional<double> coordinate(int axis) const { return word(axis == 0 ? 'x' : 'y'); }
};

}  // namespace foucault
