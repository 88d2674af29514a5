#include "foucault/signals/tables/text.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "foucault/support/numbers.h"

namespace foucault {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return lower;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  boost::algorithm::replace_all(text, from, to);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    if (separator == ' ') text = trimmed(text);
    if (separator == ' ' && text.empty()) return parts;
    const std::size_t end = separator == ' ' ? text.find_first_of(" \t") : text.find(separator);
    parts.push_back(trimmed(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

bool says_no_value(std::string_view cell) {
  return cell.find_first_not_of('-') == std::string_view::npos ||
         is_among(lower_case(cell),
                  "nan -nan +nan na n/a n.a. #n/a # ? null none missing unknown \u2013 \u2014");
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;  // inside a character
  std::string shown = utf8::replace_invalid(text.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, length < text.size() ? "..." : "");
}

double number_or_nan(std::string_view text, char decimal_mark) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.empty()) return not_a_number;
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars_advanced(
      text.data(), end, value, fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) return not_a_number;
  return value;
}

double to_digits(double value, int digits) {
  std::array<char, 32> text{};
  return parse_number({text.data(), fmt::format_to(text.data(), "{:.{}e}", value, digits - 1)})
      .value_or(value);
}

}  // namespace foucault
