#include "foucault/signals/tables/memory_table.h"

#include <algorithm>
#include <cmath>

#include "foucault/signals/known.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

template <class Number>
std::string text_of_cell(Number value) {
  return std::isnan(value) ? "" : fmt::format("{}", value);
}

std::string text_of_cell(Complex value) {
  return is_known(value) ? fmt::format("{}{:+}j", value.real(), value.imag()) : "";
}

/// A cell of a workbook may hold several lines.
std::string text_of_cell(std::string value) {
  std::ranges::replace_if(
      value, [](char letter) { return letter == '\n' || letter == '\r' || letter == 0; }, ' ');
  return value;
}

std::string in_quotes(const std::string& text) {
  return text.empty() ? "" : '"' + replaced(text, "\"", "\"\"") + '"';
}

}  // namespace

void MemoryTable::check(std::string_view name) const {
  if (columns.empty()) throw InputError("{}: it has no columns", name);
  const NamedArray& first = columns.front();
  for (const NamedArray& column : columns) {
    if (column.shape.size() != 1)
      throw InputError("{}: '{}' has {} dimensions, and a column has one", name, column.name,
                       column.shape.size());
    if (column.shape != first.shape)
      throw InputError("{}: '{}' has {} values and '{}' has {}; the columns of a table are equally long",
                       name, first.name, first.shape[0], column.name, column.shape[0]);
  }
}

std::string MemoryTable::csv(std::size_t first, std::size_t bytes) const {
  std::string lines;
  for (std::size_t line = first; line < line_count() && lines.size() < bytes; ++line) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const bool is_heading = line < header_lines();
      const std::string cell = is_heading ? text_of_cell(columns[i].name) : text(line - header_lines(), i);
      const bool is_words =
          is_heading || std::holds_alternative<std::span<const std::string>>(columns[i].values);
      lines += is_words ? in_quotes(cell) : cell;
      lines += i + 1 == columns.size() ? '\n' : ',';
    }
  }
  return lines;
}

Complex MemoryTable::number(std::size_t row, std::size_t column) const {
  const Complex value = std::visit(
      [row]<class Value>(std::span<const Value> values) -> Complex {
        // A single-precision 0.1 stands for 0.1, which only its text tells.
        if constexpr (std::is_same_v<Value, std::string> || std::is_same_v<Value, float>)
          return not_a_number;
        else
          return static_cast<Complex>(values[row]);
      },
      columns[column].values);
  return std::isfinite(value.real()) && std::isfinite(value.imag()) ? value : not_a_number;
}

std::string MemoryTable::text(std::size_t row, std::size_t column) const {
  return std::visit([row](auto values) { return text_of_cell(values[row]); }, columns[column].values);
}

}  // namespace foucault
