#include "foucault/jobs/memory_table.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "foucault/signals/known.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/stop.h"

namespace foucault::jobs {
namespace {

/// As much as a file's reader takes at once, and tells the format by.
constexpr std::size_t piece_bytes = 1 << 16;

/// Most of a lab's numbers have few decimals. This writes them as fmt would, in a third of the time.
bool add_short_decimal(double value, fmt::memory_buffer& text) {
  constexpr int decimals = 6;
  constexpr double scale = 1e6;
  const double size = std::abs(value);
  if (size < 1e-4 || size >= 1e9) return false;  // fmt gives an exponent; or a double lacks the digits
  const long count = std::lrint(size * scale);
  if (static_cast<double>(count) / scale != size) return false;
  const fmt::format_int digits(count + (size < 1 ? static_cast<long>(scale) : 0));
  const char* end = digits.data() + digits.size();
  const char* const point = end - decimals;
  while (end > point && end[-1] == '0') --end;
  std::array<char, 20> cell{'-'};
  char* next = cell.data() + (value < 0 ? 1 : 0);
  next = size < 1 ? std::fill_n(next, 1, '0') : std::copy(digits.data(), point, next);
  if (end > point) next = std::copy(point, end, std::fill_n(next, 1, '.'));
  text.append(cell.data(), next);
  return true;
}

template <class Number>
void add_cell(Number value, fmt::memory_buffer& text) {
  if (!std::isnan(value) && !add_short_decimal(value, text))
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
}

void add_cell(Complex value, fmt::memory_buffer& text) {
  if (is_known(value)) fmt::format_to(fmt::appender(text), "{}{:+}j", value.real(), value.imag());
}

void add_cell(const std::string& value, fmt::memory_buffer& text) {
  if (value.empty()) return;
  // A cell of a workbook may hold several lines.
  text.append('"' + replaced(replaced(replaced(value, "\"", "\"\""), "\n", " "), "\r", " ") + '"');
}

template <class AddCell>
void add_row(const MemoryTable& table, fmt::memory_buffer& text, const AddCell& add) {
  for (const NamedArray& column : table.columns) {
    add(column);
    text.push_back(&column == &table.columns.back() ? '\n' : ',');
  }
}

}  // namespace

Lines lines_of(const MemoryTable& table, const std::string& name) {
  if (table.columns.empty()) throw InputError("{}: it has no columns", name);
  const NamedArray& first = table.columns.front();
  for (const NamedArray& column : table.columns) {
    if (column.shape.size() != 1)
      throw InputError("{}: '{}' has {} dimensions, and a column has one", name, column.name,
                       column.shape.size());
    if (column.shape != first.shape)
      throw InputError("{}: '{}' has {} values and '{}' has {}; the columns of a table are equally long",
                       name, first.name, first.shape[0], column.name, column.shape[0]);
  }
  return {name, [table, row = std::size_t{0}, is_at_header = table.has_header]() mutable {
            stop_if_asked();
            fmt::memory_buffer text;
            if (std::exchange(is_at_header, false))
              add_row(table, text, [&](const NamedArray& column) { add_cell(column.name, text); });
            for (; row < table.columns.front().shape[0] && text.size() < piece_bytes; ++row)
              add_row(table, text, [&](const NamedArray& column) {
                std::visit([&](auto values) { add_cell(values[row], text); }, column.values);
              });
            return fmt::to_string(text);
          }};
}

}  // namespace foucault::jobs
