#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/signals/storage/arrays.h"
#include "foucault/signals/storage/facts.h"
#include "foucault/support/hdf5.h"

// Signals as HDF5; docs/reference/database.md gives the layout. hdf5::is_hdf5() tells such a file from a
// table.

namespace foucault {

inline constexpr hdf5::Format database_format{"foucault signals", signals_format_version};
/// Starts the name of each attribute that holds one of the probe's numbers.
inline constexpr std::string_view probe_attribute = "probe:";

Signals read_database(const std::filesystem::path& file);
/// Writes the file whole or not at all.
void write_database(const std::filesystem::path& file, const Signals& signals);

/// Stands with each case for the file's scenario and probe. Where xarray joins databases it keeps those of
/// the first, and this shows that they are not every case's.
double setup_mark(const Signals& header);

/// Reads a database some cases at a time, also one that xarray has filtered, joined and saved.
class DatabaseReader {
 public:
  explicit DatabaseReader(const std::filesystem::path& file);
  /// `source` is the name that messages give them.
  DatabaseReader(NamedArrays arrays, const std::string& source);
  ~DatabaseReader();

  /// Everything but the cases and their readings.
  [[nodiscard]] const Signals& header() const;
  [[nodiscard]] std::size_t case_count() const;
  /// Whether another program has saved it since foucault did.
  [[nodiscard]] bool is_resaved() const;
  [[nodiscard]] std::vector<CaseInfo> read_cases(std::size_t first, std::size_t count) const;
  [[nodiscard]] Signals read(std::size_t first, std::size_t count) const;

 private:
  class Contents;
  std::unique_ptr<const Contents> contents_;
};

/// Writes a database some cases at a time. The file appears at `commit()`.
class DatabaseWriter {
 public:
  /// `columns` has everything that any case has; see `add_columns`. The header's own cases are ignored.
  DatabaseWriter(const std::filesystem::path& file, const Signals& header, const CaseInfo& columns,
                 std::size_t case_count);

  /// Adds the block's cases and their readings.
  void append(const Signals& block);
  void commit();

 private:
  hdf5::Writer writer_;
  std::size_t case_count_;
  CaseInfo columns_;
  double setup_mark_;
  std::size_t written_ = 0;
};

}  // namespace foucault
