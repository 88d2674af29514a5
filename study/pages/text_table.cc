#include "foucault/study/pages/text_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace foucault::study {

std::string table_text(const report::Table& table) {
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

}  // namespace foucault::study
