#include "foucault/report/text_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace foucault::report {

std::string table_text(const Table& table) {
  std::vector<std::vector<std::string>> lines{table.header};
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  std::vector<std::ptrdiff_t> widths(table.header.size());
  for (const std::vector<std::string>& line : lines)
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], std::ranges::count_if(line[i], starts_character));

  std::string text = table.title.empty() ? "" : table.title + "\n";
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) text += fmt::format("  {:<{}}", line[i], widths[i]);
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string wrapped(std::string text) {
  constexpr std::size_t width = 100;
  for (std::size_t start = 0; start + width < text.size();) {
    const std::size_t blank = text.rfind(' ', start + width);
    if (blank == std::string::npos || blank < start) break;
    text[blank] = '\n';
    start = blank + 1;
  }
  return text + '\n';
}

}  // namespace foucault::report
