#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/signals/tables/lines.h"
#include "foucault/support/files.h"
#include "foucault/support/progress.h"

// Signals as a table; docs/reference/signal-table.md gives the columns.
namespace foucault {

/// Stands between the steps in the history column.
inline constexpr std::string_view history_separator = " | ";
/// Heads a case's number that has the name of one of the format's own columns.
inline constexpr std::string_view number_prefix = "number.";

/// Reads a signal table, also as a spreadsheet re-saves it, or several end to end. Frequencies, times and
/// positions come out sorted. Cases on different grids share the union of those grids, with NaN where a case
/// has no row.
Signals read_signal_csv(const std::filesystem::path& file);
Signals parse_signal_csv(Lines lines, std::optional<char> decimal_mark = {}, const Progress& progress = {});

/// Whether the text has a signal table's header, rather than that of some other table.
bool is_signal_csv(const Lines& lines);

/// That of the first case that is not simulated, or `simulated`. It keeps no readings, and stops there.
Origin least_replaceable_origin(Lines lines);

/// Numbers round-trip exactly. The scenario and the probe are not stored: only HDF5 holds them.
void write_signal_csv(const std::filesystem::path& file, const Signals& signals);

/// Writes a signal table a few cases at a time. The file appears, whole, on `commit()`.
class SignalCsvWriter {
 public:
  /// `columns` has everything that any case has; see `add_columns`. The header's own cases are ignored.
  SignalCsvWriter(const std::filesystem::path& file, const Signals& header, const CaseInfo& columns);
  ~SignalCsvWriter();

  void append(const Signals& part);
  void commit() { output_.commit(); }

 private:
  class Layout;

  OutputFile output_;
  std::unique_ptr<const Layout> layout_;
};

}  // namespace foucault
