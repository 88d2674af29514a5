#include "foucault/signals/text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

#include "foucault/support/encoding.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"
#include "foucault/support/numbers.h"

namespace foucault {

std::string decode_text(std::string bytes, std::string_view file) {
  if (bytes.starts_with("PK\x03\x04"))
    throw InputError("{}: this is a workbook or an archive; save the sheet as CSV", file);
  std::optional<std::string> text = as_utf8(std::move(bytes));
  if (!text) throw InputError("{}: this is not a text file; save it as CSV in UTF-8", file);
  return std::move(*text);
}

std::string read_text(const std::filesystem::path& file) {
  return decode_text(read_file(file, largest_text_file), file.string());
}

Lines::Lines(std::string_view file, std::string_view text) : file_(file), rest_(text) {
  if (text.find('\n') == std::string_view::npos) line_end_ = '\r';
}

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  std::string_view line = rest_.substr(0, rest_.find(line_end_));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  while (line.ends_with('\r')) line.remove_suffix(1);
  ++number_;
  constexpr std::size_t longest_line = 1 << 20;
  if (line.size() > longest_line) fail("the line is over the limit of 1 MiB");
  return line;
}

Lines Lines::up_to(std::string_view line) const {
  Lines part = *this;
  part.rest_ = rest_.substr(0, line.data() - rest_.data());
  return part;
}

void Lines::fail(std::string_view cause) const { throw InputError("{}:{}: {}", file_, number_, cause); }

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
  if (!contains(text, from)) return text;
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size())
    result.append(text, done, at - done).append(to);
  return result.append(text, done);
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

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;  // inside a character
  std::string shown(text.substr(0, length));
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

}  // namespace foucault
