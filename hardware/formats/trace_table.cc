#include "foucault/hardware/formats/trace_table.h"

#include <filesystem>

#include "foucault/hardware/drivers/overload.h"
#include "foucault/hardware/formats/collector.h"
#include "foucault/hardware/formats/trace_layout.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// A header of numbers is no header to a LabTable, so one that starts with a word is cut here.
TableOptions with_header_of_times(Lines& lines, TableOptions options) {
  const std::string first(lines.peek().value_or(""));
  for (const char separator : {'\t', ';', ','}) {
    std::vector<Heading> headings = parse_headings(first, separator);
    constexpr std::size_t fewest_columns = 9;
    if (headings.size() < fewest_columns || !is_trace_heading(headings.front()) ||
        !parse_number(replaced(headings.back().text, ",", ".")))
      continue;
    lines.next();
    options.separator = separator;
    options.headings = std::move(headings);
    break;
  }
  return options;
}

class TraceReader {
 public:
  TraceReader(LabTable& table, const TableColumns& columns, TraceLayout layout)
      : table_(table),
        columns_(columns),
        layout_(std::move(layout)),
        file_(table.lines().file()),
        stem_(std::filesystem::path(file_).stem().string()),
        case_columns_(table, columns.headings(), layout_.described),
        case_column_(columns.find(Kind::case_name)),
        repeat_column_(columns.find(Kind::repeat)),
        channel_column_(columns.find(Kind::channel)),
        x_column_(columns.find(Kind::x)),
        z_column_(columns.find(Kind::z)) {
    for (const auto& column : {x_column_, z_column_})
      if (column) columns.require_unit(*column);
  }

  Signals read(const Progress& progress) {
    for (const std::string& doubt : layout_.doubts)
      progress.warn(fmt::format("{}:{}: {}", file_, std::max<std::size_t>(columns_.header().line, 1), doubt));
    if (layout_.starts_with_times && table_.next_row())
      for (TraceLayout::Values& values : layout_.values) values.time_s = table_.number(values.column);
    for (std::size_t row = 0; table_.next_row(); ++row) add_row(row);
    if (builder_.is_empty()) throw InputError("{}: it holds no readings", file_);
    Signals signals = builder_.finish(file_, SignalBuilder::Repeats::keep_as_cases);
    case_columns_.finish(signals, progress);
    for (CaseInfo& info : signals.cases) info.origin = Origin::measured;
    for (ChannelInfo& channel : signals.channels) {
      channel.extent = ChannelInfo::Extent::whole;
      channel.parts = ChannelInfo::Parts::real;
    }
    signals.history = {fmt::format("imported {} as traces over time, one a {}",
                                   std::filesystem::path(file_).filename().string(),
                                   layout_.has_rows_as_traces ? "row" : "column")};
    if (gaps_ > 0)
      progress.warn(fmt::format("{}:{}: a reading is missing or overloaded, so left out; {} are in all",
                                file_, first_gap_line_, gaps_));
    return signals;
  }

 private:
  using Kind = ColumnRole::Kind;

  std::string text(const std::optional<std::size_t>& column) {
    if (!column) return "";
    if (table_.cell(*column).empty()) table_.fail_at(*column, "is empty");
    return std::string(text_at(table_, *column));
  }

  double coordinate(const std::optional<std::size_t>& column) {
    if (!column) return 0;
    const double scale = parse_unit(columns_[*column].heading.unit).value_or(Unit{.scale = 1}).scale;
    return scale == 1 ? table_.number(*column) : to_digits(scale * table_.number(*column), 15);
  }

  std::size_t case_of(const TraceLayout::Values& values, std::size_t row) {
    std::string name = text(case_column_);
    if (!values.case_name.empty()) name += (name.empty() ? "" : "-") + values.case_name;
    const bool is_case_itself = layout_.has_rows_as_traces && !x_column_ && !repeat_column_;
    if (name.empty()) name = is_case_itself ? fmt::format("{}-{}", stem_, row + 1) : stem_;
    const std::size_t index = builder_.case_named(repeat_column_ ? name + '-' + text(repeat_column_) : name);
    CaseInfo& info = builder_.info(index);
    case_columns_.read_row(table_, info);
    if (repeat_column_ && info.group.empty() && !case_columns_.has("group")) {
      info.group = name;
      info.group_kind = GroupKind::repeats;
    }
    return index;
  }

  void add_row(std::size_t row) {
    SignalBuilder::Reading reading{.x_mm = coordinate(x_column_), .z_mm = coordinate(z_column_)};
    const double count = layout_.time_column ? table_.number(*layout_.time_column) : static_cast<double>(row);
    const double time = layout_.time_scale == 1 ? count : to_digits(count * layout_.time_scale, 15);
    const std::string channel = text(channel_column_);
    for (const TraceLayout::Values& values : layout_.values) {
      if (&values == &layout_.values.front() || !values.case_name.empty())
        reading.case_index = case_of(values, row);
      const double number = cell_number(table_, values.column, ColumnMap::Content::reading).real();
      const bool is_read = std::isfinite(number) && !is_overload_code(number);
      if (!is_read && gaps_++ == 0) first_gap_line_ = table_.lines().number();
      const std::string named = channel.empty() || contains(channel, ".")
                                    ? channel
                                    : fmt::format("{}.{}", channel, channel_called(values.channel).symbol());
      reading.channel = named.empty() ? values.channel : named;
      reading.time_s = values.time_s.value_or(time) + 0.0;
      reading.base = is_read && !values.is_change ? values.scale * number : not_read;
      reading.delta = !is_read ? not_read : values.is_change ? values.scale * number : 0;
      builder_.add(reading);
    }
  }

  LabTable& table_;
  const TableColumns& columns_;
  TraceLayout layout_;
  std::string file_;
  std::string stem_;
  CaseColumns case_columns_;
  std::optional<std::size_t> case_column_, repeat_column_, channel_column_, x_column_, z_column_;
  SignalBuilder builder_;
  std::size_t gaps_ = 0;
  std::size_t first_gap_line_ = 0;
};

}  // namespace

std::optional<Signals> read_trace_table(Lines& lines, const ImportOptions& options,
                                        const Progress& progress) {
  const bool is_asked = options.traces || options.time_step_s;
  if (!is_asked && (options.frequency_hz || options.tank_capacitance)) return std::nullopt;
  std::optional<LabTable> table;
  std::optional<TableColumns> columns;
  TableSample sample;
  try {
    Lines own = lines;
    const TableOptions table_options = with_header_of_times(
        own, {.is_known = is_trace_heading, .decimal_mark = options.decimal_mark, .warn = progress.warn});
    table.emplace(std::move(own), table_options);
    sample = table->sample();
    columns.emplace(table->headings(), sample, options.columns, table->lines().place(),
                    TableColumns::Names::any);
  } catch (const InputError&) {
    if (is_asked) throw;
    return std::nullopt;  // the reader of other tables tells what is wrong
  }
  std::optional<TraceLayout> layout = find_trace_layout(*columns, sample, options);
  if (!layout) return std::nullopt;
  lines = Lines("", "");  // it would keep all the text in memory
  return TraceReader(*table, *columns, std::move(*layout)).read(progress);
}

}  // namespace foucault
