#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/signals/signals.h"
#include "foucault/signals/tables/table.h"
#include "foucault/support/progress.h"

namespace foucault {

/// Text as a CSV cell that no spreadsheet takes for a formula.
std::string text_to_cell(std::string_view text);
/// The text that `text_to_cell` was given. Bytes that are not UTF-8 could mean any letter, and are refused.
std::string_view text_at(const LabTable& table, std::size_t column);

/// The heading of a case's number. Its x_mm and z_mm get a prefix, which tells them from the probe's.
std::string number_heading(const std::string& key);

/// Reads the columns that describe a case rather than a reading: label, group, role and numbers such as
/// depth_mm. One row of a case may state them for all. Columns of other text are ignored.
class CaseColumns {
 public:
  CaseColumns(const LabTable& table, const std::vector<Heading>& headings,
              const std::vector<std::size_t>& columns);

  [[nodiscard]] bool has(const std::string& key) const;
  void read_row(LabTable& table, CaseInfo& info);
  /// The columns whose number varies within a case.
  [[nodiscard]] std::vector<std::size_t> varying() const;
  /// Leaves out the numbers that turned out to vary within a case, with a warning.
  void finish(Signals& signals, const Progress& progress) const;

 private:
  struct Column {
    std::size_t index;
    std::string key;
    bool is_length;
    std::string last_cell;
    std::size_t varies_at_line = 0;
  };

  static void read_cell(LabTable& table, Column& column, CaseInfo& info);

  std::vector<Column> columns_;
  std::optional<std::string> last_case_;
};

}  // namespace foucault
