#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "foucault/hardware/formats/column_map.h"
#include "foucault/signals/storage/builder.h"
#include "foucault/signals/storage/case_columns.h"
#include "foucault/signals/tables/table.h"

namespace foucault {

/// Infinite if the analyzer marked it as invalid, and NaN for a reading that is missing.
Complex cell_number(LabTable& table, std::size_t column, ColumnMap::Content content);

/// Turns what a format finds in one file into signals.
class ReadingCollector {
 public:
  ReadingCollector(std::string_view file, const ImportOptions& options, const Progress& progress);

  /// For a table whose header is yet to be found.
  [[nodiscard]] TableOptions table_options() const;
  [[nodiscard]] const ImportOptions& options() const { return options_; }

  void add_table(LabTable& table);
  /// For formats that assemble their rows themselves.
  ColumnMap map_columns(const std::vector<Heading>& headings, const TableSample& sample, TextPlace header);
  void add_row(ColumnMap& map, NumberRow row, TextPlace at);
  void add_impedance(double frequency_hz, Complex impedance, TextPlace at);

  Signals finish(std::string_view format_name);

 private:
  /// Case, frequency or time, x, z and channel.
  using Point = std::tuple<std::size_t, double, double, double, std::string>;

  /// Rows that were left out for one cause.
  struct Omissions {
    std::size_t count = 0;
    std::size_t first_line = 0;

    void add(std::size_t line) { first_line = count++ == 0 ? line : first_line; }
  };

  Point point_of(const SignalBuilder::Reading& reading);
  void choose_case(std::string_view name, std::string_view repeat);
  void add_reading(SignalBuilder::Reading& reading, TextPlace at);
  void warn_of_doubts(const Signals& signals) const;

  std::string file_;
  std::string stem_;
  const ImportOptions& options_;
  const Progress& progress_;
  SignalBuilder builder_;
  SignalBuilder::Reading reading_;  ///< Kept, as clearing one for each row takes a twentieth of the time.
  std::optional<std::size_t> case_index_;
  std::string case_name_;
  std::string repeat_;
  std::string channel_;  ///< From a column; else empty.
  std::vector<CaseColumns> case_columns_;
  std::optional<std::string> varying_length_;
  std::optional<bool> is_reactance_alone_;
  std::optional<double> carrier_hz_;  ///< Of readings over time.
  std::vector<std::string> remarks_;
  std::vector<std::string> doubts_;
  Omissions overloads_;
  Omissions direct_current_;
  std::vector<std::size_t> lines_with_gaps_;
  std::map<Point, std::size_t> left_out_;  ///< How many readings, since the point's last good one.
};

}  // namespace foucault
