#include "foucault/signals/storage/case_columns.h"

#include <utf8.h>

#include <algorithm>

#include "foucault/support/error.h"

namespace foucault {
namespace {

bool needs_apostrophe(std::string_view text) {
  return !text.empty() && contains("=+-@'\t\r", text.substr(0, 1));
}

std::string_view cell_to_text(std::string_view cell) {
  return cell.starts_with('\'') && needs_apostrophe(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace

std::string text_to_cell(std::string_view text) {
  std::string cell = (needs_apostrophe(text) ? "'" : "") + std::string(text);
  const bool looks_like_comment = !text.empty() && contains("#!%", text.substr(0, 1));
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos && trimmed(cell) == cell && !looks_like_comment)
    return cell;
  return '"' + replaced(std::move(cell), "\"", "\"\"") + '"';
}

std::string_view text_at(const LabTable& table, std::size_t column) {
  const std::string_view text = cell_to_text(table.cell(column));
  if (!utf8::is_valid(text))
    table.fail_at(column,
                  fmt::format("is {}, which is not UTF-8; save the table as CSV in UTF-8", excerpt(text)));
  return text;
}

std::string number_heading(const std::string& key) {
  return text_to_cell(key == "x_mm" || key == "z_mm" ? "defect_" + key : key);
}

CaseColumns::CaseColumns(const LabTable& table, const std::vector<Heading>& headings,
                         const std::vector<std::size_t>& columns) {
  for (const std::size_t index : columns) {
    // A name that is already one plain word, such as defects.0.depth_mm, only loses its capitals.
    const Heading& heading = headings[index];
    const std::string word = lower_case(cell_to_text(heading.text));
    std::string key = word.find_first_of(" (") == std::string::npos ? word : heading.key;
    if (key.empty()) continue;
    for (const char* position : {"x_mm", "z_mm"})
      if (key == number_heading(position)) key = position;
    if (has(key)) table.fail_at(index, "heads two columns");
    columns_.push_back({index, key, is_length(heading)});
  }
}

bool CaseColumns::has(const std::string& key) const {
  return std::ranges::find(columns_, key, &Column::key) != columns_.end();
}

void CaseColumns::read_row(LabTable& table, CaseInfo& info) {
  if (columns_.empty()) return;
  const bool is_same_case = last_case_ == info.name;
  if (!is_same_case) last_case_ = info.name;
  for (Column& column : columns_) {
    const std::string_view cell = table.cell(column.index);
    if (is_same_case && cell == column.last_cell) continue;
    column.last_cell = cell;
    if (!cell.empty() && column.varies_at_line == 0) read_cell(table, column, info);
  }
}

void CaseColumns::read_cell(LabTable& table, Column& column, CaseInfo& info) {
  const bool is_name = column.key == "label" || column.key == "group";
  const std::string_view text = is_name ? text_at(table, column.index) : table.cell(column.index);
  if (is_name) {
    std::string& field = column.key == "label" ? info.label : info.group;
    if (!field.empty() && field != text)
      table.fail_at(column.index, fmt::format("is {}, but {} in an earlier row of case {}", excerpt(text),
                                              excerpt(field), excerpt(info.name)));
    field = text;
  } else if (column.key == "role") {
    const std::string role = lower_case(text);
    if (role != "test" && role != "train")
      table.fail_at(column.index, fmt::format("is {}; it must be test, train or empty", excerpt(text)));
    info.is_test |= role == "test";
  } else if (const auto value = table.try_number(column.index)) {
    if (info.numbers.try_emplace(column.key, *value).first->second != *value)
      column.varies_at_line = table.lines().number();
  } else if (column.is_length && !says_no_value(text)) {
    table.fail_at(column.index, fmt::format("is {}; it must be a number, or empty", excerpt(text)));
  }
}

std::vector<std::size_t> CaseColumns::varying() const {
  std::vector<std::size_t> indices;
  for (const Column& column : columns_)
    if (column.varies_at_line != 0) indices.push_back(column.index);
  return indices;
}

void CaseColumns::finish(Signals& signals, const Progress& progress) const {
  for (const Column& column : columns_) {
    if (column.varies_at_line == 0) continue;
    progress.warn(fmt::format("{}:{}: {} varies within a case, so it is left out", signals.source,
                              column.varies_at_line, excerpt(column.key)));
    for (CaseInfo& info : signals.cases) info.numbers.erase(column.key);
  }
}

}  // namespace foucault
