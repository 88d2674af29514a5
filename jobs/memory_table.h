#pragma once

#include "foucault/signals/storage/arrays.h"
#include "foucault/signals/tables/lines.h"

namespace foucault::jobs {

/// A lab's table that a program has read already, such as a workbook's sheet.
struct MemoryTable {
  std::vector<NamedArray> columns;  ///< Named by their headings.
  bool has_header = true;
};

/// The table as CSV, made as it is read, so that it means what the same table in a file would. Numbers keep
/// all their digits.
Lines lines_of(const MemoryTable& table, const std::string& name);

}  // namespace foucault::jobs
