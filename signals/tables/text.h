#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace foucault {

inline std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Of ASCII letters.
std::string lower_case(std::string_view text);
bool contains(std::string_view text, std::string_view part);
std::string replaced(std::string text, std::string_view from, std::string_view to);
/// The trimmed parts between separators; a space stands for any run of blanks.
std::vector<std::string_view> split(std::string_view text, char separator);
/// Whether the word is one of those in `words`, which blanks part.
bool is_among(std::string_view word, std::string_view words);
/// Whether a cell plainly says that it has no value: it is empty, dashes, "n/a", "NaN" or the like.
bool says_no_value(std::string_view cell);
/// The start of a user's text, quoted and made printable for a message.
std::string excerpt(std::string_view text);

/// For inner loops, where handing a std::optional<double> from call to call costs more than the parsing.
double number_or_nan(std::string_view text, char decimal_mark);

/// The number that the value would be if it were written with so many digits.
double to_digits(double value, int digits);

inline std::optional<double> unless_nan(double value) {
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

/// The finite number that is the whole of `text`, in any locale.
inline std::optional<double> parse_number(std::string_view text, char decimal_mark = '.') {
  return unless_nan(number_or_nan(text, decimal_mark));
}

}  // namespace foucault
