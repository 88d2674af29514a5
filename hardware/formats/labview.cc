#include <map>

#include "foucault/hardware/formats/formats.h"

namespace foucault {
namespace {

/// The rows of the file's header and of the present segment's, by their first cell.
class LabviewHeader {
 public:
  void add(const Cells& cells) {
    std::vector<std::string>& values = rows_[std::string(cells[0])] = {};
    for (std::size_t i = 0; i < cells.size(); ++i) values.emplace_back(cells[i]);
  }

  [[nodiscard]] std::string at(const std::string& key, std::size_t column = 1) const {
    const auto row = rows_.find(key);
    return row != rows_.end() && column < row->second.size() ? row->second[column] : "";
  }

  [[nodiscard]] double number(const std::string& key, const Lines& lines) const {
    const auto value = parse_number(at(key), decimal_mark());
    if (!value) lines.fail(key + " is missing from the header above, or is no number");
    return *value;
  }

  [[nodiscard]] char decimal_mark() const { return at("Decimal_Separator") == "," ? ',' : '.'; }

 private:
  std::map<std::string, std::vector<std::string>> rows_;
};

Heading with_unit(std::string_view name, const std::string& unit) {
  const Heading heading = parse_heading(name);
  return unit.empty() || parse_unit(heading.unit) ? heading
                                                  : parse_heading(std::string(name) + " (" + unit + ")");
}

/// Whatever X_Columns says, the columns to map are x and then each channel. `lines` stands on their names.
void read_segment(const Lines& lines, const Cells& names, const LabviewHeader& header, char separator,
                  ReadingCollector& collector) {
  std::vector<Heading> headings{with_unit(header.at("X_Dimension"), header.at("X_Unit_Label"))};
  std::vector<std::size_t> channel_columns, more_x_columns;
  for (std::size_t i = 1; i < names.size() && names[i] != "Comment"; ++i) {
    (names[i] == "X_Value" ? more_x_columns : channel_columns).push_back(i);
    if (names[i] != "X_Value") headings.push_back(with_unit(names[i], header.at("Y_Unit_Label", i)));
  }
  const ColumnMap columns(headings, headings.size(), collector.options(), lines.place());
  const bool has_x_column = header.at("X_Columns") != "No";
  const double first_x = has_x_column ? 0 : header.number("X0", lines);
  const double step = has_x_column ? 0 : header.number("Delta_X", lines);
  LabTable table(lines, {.decimal_mark = header.decimal_mark(),
                         .separator = separator,
                         .headings = std::vector<Heading>(names.size() + 1)});
  std::vector<double> row(headings.size());
  for (double count = 0; table.next_row(); ++count) {
    for (const std::size_t i : columns.numeric_columns())
      row[i] = i > 0          ? cell_number(table, channel_columns[i - 1], columns.is_reading(i))
               : has_x_column ? table.number(0)
                              : first_x + count * step;
    for (const std::size_t i : more_x_columns)
      if (table.cell(i) != table.cell(0))
        table.fail_at(i, "differs from the first x; the channels must share their x values");
    collector.add_row(columns, row, table.lines().place());
  }
}

bool starts_labview_header(std::string_view line) {
  return line.starts_with("Channels") || line.starts_with("Notes") || line.starts_with("LabVIEW") ||
         line.starts_with("***");
}

void read_labview(Lines lines, ReadingCollector& collector) {
  const char separator = contains(lines.ahead().substr(0, 200), "Separator,Comma") ? ',' : '\t';
  LabviewHeader header;
  Cells cells;
  while (const auto line = lines.next()) {
    cells.cut(*line, separator);
    constexpr std::size_t most_cells = 4096;
    if (cells.size() > most_cells) lines.fail("the row is over the limit of 4096 cells");
    if (cells[0] != "X_Value") {
      header.add(cells);
      continue;
    }
    read_segment(lines.take_until(starts_labview_header), cells, header, separator, collector);
  }
}

}  // namespace

ImportFormat labview_format() {
  return {"a LabVIEW measurement file",
          [](const Lines& start) { return start.ahead().starts_with("labview measurement"); }, read_labview};
}

}  // namespace foucault
