#pragma once

#include "foucault/signals/storage/arrays.h"

namespace foucault {

/// A lab's table that a program has read already, such as a workbook's sheet. It means what the same table
/// saved as CSV would, with all the digits of its numbers.
struct MemoryTable {
  std::vector<NamedArray> columns;  ///< Named by their headings.
  bool has_header = true;

  /// Throws unless the columns make a table.
  void check(std::string_view name) const;
  [[nodiscard]] std::size_t header_lines() const { return has_header ? 1 : 0; }
  [[nodiscard]] std::size_t line_count() const { return header_lines() + columns.front().shape[0]; }
  /// Whole lines of CSV from the one numbered `first`, counted from 0: at least so many bytes, or all.
  [[nodiscard]] std::string csv(std::size_t first, std::size_t bytes) const;

  /// NaN unless the cell holds a finite number in double precision.
  [[nodiscard]] Complex number(std::size_t row, std::size_t column) const;
  [[nodiscard]] std::string text(std::size_t row, std::size_t column) const;
};

}  // namespace foucault
