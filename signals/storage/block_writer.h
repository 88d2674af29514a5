#pragma once

#include <filesystem>
#include <optional>

#include "foucault/signals/storage/csv.h"
#include "foucault/signals/storage/database.h"
#include "foucault/signals/storage/layout.h"

namespace foucault {

/// Writes CSV or HDF5, by the extension, some cases at a time. The file appears, whole, at `commit()`.
class BlockWriter {
 public:
  /// `columns` has everything that any case has; see `add_columns`.
  BlockWriter(const std::filesystem::path& file, const Signals& header, const CaseInfo& columns,
              std::size_t case_count);

  void append(const Signals& block) { table_ ? table_->append(block) : database_.value().append(block); }
  void commit() { table_ ? table_->commit() : database_.value().commit(); }

 private:
  std::optional<SignalCsvWriter> table_;
  std::optional<DatabaseWriter> database_;
};

/// As many cases as take a few megabytes.
std::size_t cases_per_block(const Signals& header);

}  // namespace foucault
