#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/signals/storage/version_1.h"
#include "foucault/support/hdf5.h"

// Signals as HDF5; docs/database.md gives the layout. hdf5::is_hdf5() tells such a file from a table.

namespace foucault {

inline constexpr hdf5::Format database_format{"foucault signals", 1};

Signals read_database(const std::filesystem::path& file);
/// Writes the file whole or not at all.
void write_database(const std::filesystem::path& file, const Signals& signals);

/// Reads a database some cases at a time.
class DatabaseReader {
 public:
  explicit DatabaseReader(const std::filesystem::path& file);

  /// Everything but the cases and their readings.
  [[nodiscard]] const Signals& header() const { return header_; }
  [[nodiscard]] std::size_t case_count() const { return case_count_; }
  [[nodiscard]] const std::vector<std::string>& number_keys() const { return number_keys_; }
  [[nodiscard]] std::vector<CaseInfo> read_cases(std::size_t first, std::size_t count) const;
  [[nodiscard]] Signals read(std::size_t first, std::size_t count) const;

 private:
  [[nodiscard]] std::vector<CaseInfo> read_stored_cases(std::size_t first, std::size_t count) const;

  hdf5::Group root_;
  std::optional<Version1Migration> migration_;
  Signals header_;
  std::size_t case_count_ = 0;
  std::vector<std::string> number_keys_;
};

/// Writes a database some cases at a time. The file appears at `commit()`.
class DatabaseWriter {
 public:
  /// The header's own cases are ignored. `number_keys` are those that the cases' numbers may have.
  DatabaseWriter(const std::filesystem::path& file, const Signals& header, std::size_t case_count,
                 std::vector<std::string> number_keys);

  /// Adds the block's cases and their readings.
  void append(const Signals& block);
  void commit();

 private:
  hdf5::Writer writer_;
  std::size_t case_count_;
  std::vector<std::string> number_keys_;
  std::size_t written_ = 0;
};

}  // namespace foucault
