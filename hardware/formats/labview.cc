#include <fmt/core.h>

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

  [[nodiscard]] double number(const std::string& key, std::size_t column, const Lines& lines) const {
    const auto value = parse_number(at(key, column), decimal_mark());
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

/// One of a segment's channels, which each have an axis of their own.
struct LabviewChannel {
  std::size_t column;
  std::size_t x_column;
};

struct EvenAxis {
  double first = 0;
  double step = 0;

  [[nodiscard]] double at(double count) const { return first + count * step; }
};

std::vector<LabviewChannel> channels_in(const Cells& names) {
  std::vector<LabviewChannel> channels;
  std::size_t x_column = 0;
  for (std::size_t i = 1; i < names.size() && names[i] != "Comment"; ++i) {
    if (names[i] == "X_Value")
      x_column = i;
    else
      channels.push_back({i, x_column});
  }
  return channels;
}

void require_same_axis(const LabviewHeader& header, const LabviewChannel& first, const LabviewChannel& other,
                       const Cells& names, const Lines& lines) {
  for (const char* key : {"X_Dimension", "X_Unit_Label", "X0", "Delta_X"}) {
    const std::string own = header.at(key, first.column), others = header.at(key, other.column);
    const auto number = parse_number(own, header.decimal_mark());
    // With columns of their own, it is those that must agree.
    if (own == others || others.empty() ||
        (number &&
         (first.x_column != other.x_column || number == parse_number(others, header.decimal_mark()))))
      continue;
    lines.fail(fmt::format("{} is {} for {} and {} for {}; the channels must share their x values", key,
                           excerpt(own), excerpt(names[first.column]), excerpt(others),
                           excerpt(names[other.column])));
  }
}

/// Whatever X_Columns says, the columns to map are x and then each channel. `lines` stands on their names.
void read_segment(const Lines& lines, const Cells& names, const LabviewHeader& header, char separator,
                  ReadingCollector& collector) {
  TableOptions options = collector.table_options();
  options.decimal_mark = header.decimal_mark();
  options.separator = separator;
  options.headings.resize(names.size() + 1);
  LabTable table(lines, options);
  const std::vector<LabviewChannel> channels = channels_in(names);
  const bool has_x_column = header.at("X_Columns") != "No";
  const TableSample written = table.sample();
  TableSample sample{{written.columns[0]}, written.lines};
  std::vector<Heading> headings{with_unit(header.at("X_Dimension"), header.at("X_Unit_Label"))};
  for (const LabviewChannel& channel : channels) {
    sample.columns.push_back(written.columns[channel.column]);
    headings.push_back(with_unit(names[channel.column], header.at("Y_Unit_Label", channel.column)));
  }
  const auto x_axis = [&](std::size_t column) {
    return has_x_column
               ? EvenAxis()
               : EvenAxis{header.number("X0", column, lines), header.number("Delta_X", column, lines)};
  };
  for (std::size_t row = 0; row < sample.lines.size() && !has_x_column; ++row)
    sample.columns[0].values[row] = x_axis(1).at(row);
  ColumnMap map = collector.map_columns(headings, sample, lines.place());
  std::vector<LabviewChannel> used;
  for (const auto& [i, content] : map.numeric_columns())
    if (i > 0) used.push_back(channels[i - 1]);
  if (used.empty()) lines.fail("no channel holds readings");
  for (const LabviewChannel& channel : used) require_same_axis(header, used[0], channel, names, lines);
  // The x column's heading is the first channel's, and with X_Columns One so are its numbers.
  if ((has_x_column && used[0].x_column == 0) ||
      header.at("X_Unit_Label", used[0].column) != header.at("X_Unit_Label"))
    require_same_axis(header, channels[0], used[0], names, lines);
  const EvenAxis x = x_axis(used[0].column);
  std::vector<Complex> row(headings.size());
  for (double count = 0; table.next_row(); ++count) {
    for (const auto& [i, content] : map.numeric_columns())
      row[i] = i > 0          ? cell_number(table, channels[i - 1].column, content)
               : has_x_column ? table.number(used[0].x_column)
                              : x.at(count);
    for (const LabviewChannel& channel : used)
      if (table.cell(channel.x_column) != table.cell(used[0].x_column))
        table.fail_at(channel.x_column, "differs from the first x; the channels must share their x values");
    collector.add_row(map, row, table.lines().place());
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
