#pragma once

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace foucault {

inline constexpr std::size_t largest_text_file = std::size_t{2} << 30;

/// A lab file's bytes as UTF-8. Analyzers write Windows-1252, and spreadsheets also UTF-16.
std::string decode_text(std::string bytes, std::string_view file);
std::string read_text(const std::filesystem::path& file);

/// Walks through text whose lines end in LF, CR LF or CR.
class Lines {
 public:
  /// Both views must outlive this object.
  Lines(std::string_view file, std::string_view text);

  std::optional<std::string_view> next();
  /// Of the line that `next` last gave, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::string_view file() const { return file_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }
  /// The lines from here up to one that `next` is yet to give.
  [[nodiscard]] Lines up_to(std::string_view line) const;
  /// Throws an InputError about the present line.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view file_;
  std::string_view rest_;
  std::size_t number_ = 0;
  char line_end_ = '\n';
};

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
/// The start of a user's text, quoted and made printable for a message.
std::string excerpt(std::string_view text);

/// For inner loops, where handing a std::optional<double> from call to call costs more than the parsing.
double number_or_nan(std::string_view text, char decimal_mark);

inline std::optional<double> unless_nan(double value) {
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

/// The finite number that is the whole of `text`, in any locale.
inline std::optional<double> parse_number(std::string_view text, char decimal_mark = '.') {
  return unless_nan(number_or_nan(text, decimal_mark));
}

}  // namespace foucault
