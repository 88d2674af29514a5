#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/signals/tables/lines.h"
#include "foucault/support/files.h"
#include "foucault/support/progress.h"

namespace foucault {

/// Stands between the steps in the history column.
inline constexpr std::string_view history_separator = " | ";

/// Reads a signal table, also as a spreadsheet re-saves it. Frequencies and positions come out sorted.
/// Cases on different grids share the union of those grids, with NaN where a case has no row.
Signals read_signal_csv(const std::filesystem::path& file);
Signals parse_signal_csv(Lines lines, std::optional<char> decimal_mark = {}, const Progress& progress = {});

/// Whether the text has a signal table's header, rather than that of some other table.
bool is_signal_csv(const Lines& lines);

/// Numbers round-trip exactly. The scenario and the probe are not stored: only HDF5 holds them.
void write_signal_csv(const std::filesystem::path& file, const Signals& signals);

/// Writes a signal table a few cases at a time. The file appears, whole, on `commit()`.
class SignalCsvWriter {
 public:
  /// The columns follow from `layout`: its cases must show every optional column, and its values may be
  /// empty.
  SignalCsvWriter(const std::filesystem::path& file, const Signals& layout);

  void append(const Signals& part);
  void commit() { output_.commit(); }

 private:
  [[nodiscard]] std::string case_cells(const CaseInfo& info) const;

  OutputFile output_;
  bool is_raster_ = false;
  bool has_label_ = false;
  bool has_group_ = false;
  bool has_role_ = false;
  std::vector<std::string> number_names_;
  std::string first_row_end_;  ///< The origin and the history stand in the first row only.
  std::string row_end_;
};

}  // namespace foucault
