#include <algorithm>
#include <array>
#include <list>
#include <utility>

#include "foucault/signals/storage/builder.h"
#include "foucault/signals/storage/case_columns.h"
#include "foucault/signals/storage/csv.h"
#include "foucault/signals/storage/fact_columns.h"
#include "foucault/signals/storage/table_facts.h"
#include "foucault/signals/tables/table.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

constexpr std::size_t absent_column = std::string_view::npos;
constexpr std::array<std::string_view, 4> phasor_keys{"base_re", "base_im", "delta_re", "delta_im"};

bool is_signal_column(const Heading& heading) {
  constexpr std::array<std::string_view, 10> keys{"case",    "frequency_hz", "time_s", "x_mm",   "z_mm",
                                                  "channel", "base",         "delta",  "origin", "history"};
  return std::ranges::count(keys, heading.key) + std::ranges::count(phasor_keys, heading.key) > 0;
}

TableOptions with_signal_columns(TableOptions options) {
  options.is_known = is_signal_column;
  return options;
}

/// One header and the rows below it.
class SignalRows {
 public:
  SignalRows(Lines lines, TableOptions options)
      : table(std::move(lines), with_signal_columns(std::move(options))), others(table.headings().size()) {
    for (std::size_t i = 0; i < others.size(); ++i) others[i] = i;
    is_over_time_ = has("time_s") && !has("frequency_hz");
    is_pulse_ = is_over_time_ && !has("delta_re");
    case_ = take_required("case");
    sample_ = take_required(is_over_time_ ? "time_s" : "frequency_hz");
    x_ = take_required("x_mm");
    channel_ = take_required("channel");
    base_ = is_pulse_ ? Pair{take_required("base"), absent_column}
                      : Pair{take_required("base_re"), take_required("base_im")};
    delta_ = is_pulse_ ? Pair{take_required("delta"), absent_column}
                       : Pair{take_required("delta_re"), take_required("delta_im")};
    z_ = take("z_mm");
    history = take("history");
    version_ = take("format_version");
    // Without a version, a column such as "reference" or "unit" is the user's own, unless all of ours are
    // there.
    if (version_ == absent_column && has("origin") && has("quantity") && has("unit"))
      reference_ = find("reference");
    origin = has_versions() ? find("origin") : take("origin");
  }

  [[nodiscard]] bool is_raster() const { return z_ != absent_column; }
  [[nodiscard]] bool is_pulse() const { return is_pulse_; }
  [[nodiscard]] bool has_versions() const { return version_ != absent_column || reference_ != absent_column; }
  [[nodiscard]] std::string_view case_name() const { return text(case_); }
  [[nodiscard]] std::string_view channel_name() const { return text(channel_); }

  /// False at the end, and before the header of a table that was joined on with other columns.
  bool next_row() {
    if (table.lines().held_table() != nullptr) return table.next_row();
    std::string_view ahead = table.lines().ahead();
    if (ahead.empty()) ahead = table.lines().peek().value_or("");
    if (ahead.starts_with("\xef\xbb\xbf")) ahead.remove_prefix(3);
    is_at_header_ = ahead.starts_with("case") && is_other_header(ahead);
    return !is_at_header_ && table.next_row();
  }
  [[nodiscard]] bool is_at_header() const { return is_at_header_; }

  /// Whether the row states its facts in columns, as rows do from version 2 on.
  bool states_facts() {
    if (reference_ != absent_column) return !table.cell(reference_).empty();
    const std::string_view cell = table.cell(version_);
    if (cell.empty() || cell == "2") return !cell.empty();
    const double version = table.number_or_missing(version_);
    if (version > signals_format_version)
      table.fail_at(version_, fmt::format("is {}, and this foucault reads up to {}; upgrade it", version,
                                          signals_format_version));
    return version >= 2;
  }

  void read_place(SignalBuilder::Reading& reading) {
    if (is_over_time_)
      reading.time_s = table.number(sample_);
    else if (reading.frequency_hz = table.number(sample_); reading.frequency_hz < 0)
      table.fail_at(sample_, "must be 0 or more");
    reading.x_mm = table.number(x_);
    if (is_raster()) reading.z_mm = table.number(z_);
    reading.line = table.lines().number();
  }

  void read_values(SignalBuilder::Reading& reading, ChannelInfo::Parts parts) {
    reading.base = value(base_, parts);
    reading.delta = value(delta_, parts);
    if (!is_known(reading.delta) && table.cell(delta_.first).empty() && !table.lines().peek())
      table.fail_at(delta_.first, "is empty; the file may be cut short");
  }

  LabTable table;
  std::vector<std::size_t> others;  ///< The columns that describe a case, and the facts.
  std::size_t origin = absent_column, history = absent_column;

 private:
  using Pair = std::pair<std::size_t, std::size_t>;

  [[nodiscard]] std::size_t find(std::string_view key) const {
    const auto found = std::ranges::find(table.headings(), key, &Heading::key);
    return found == table.headings().end() ? absent_column : found - table.headings().begin();
  }
  [[nodiscard]] bool has(std::string_view key) const { return find(key) != absent_column; }

  [[nodiscard]] bool is_other_header(std::string_view text) const {
    const std::string_view rest = text.substr(std::min<std::size_t>(text.size(), 5));
    return (rest.starts_with("frequency_hz") || rest.starts_with("time_s")) &&
           !std::ranges::equal(parse_headings(text.substr(0, text.find_first_of("\r\n")), text[4]),
                               table.headings(), {}, &Heading::text, &Heading::text);
  }

  std::size_t take(std::string_view key) {
    const std::size_t column = find(key);
    if (std::erase_if(others, [&](std::size_t other) { return table.headings()[other].key == key; }) > 1)
      table.fail_at(column, "heads two columns");
    return column;
  }

  std::size_t take_required(std::string_view key) {
    if (has(key)) return take(key);
    table.lines().fail(
        fmt::format("the column '{}' is missing; a signal table has case, {}", key,
                    is_pulse_ ? "time_s, x_mm, channel, base and delta"
                              : "frequency_hz, x_mm, channel, base_re, base_im, delta_re and delta_im"));
  }

  [[nodiscard]] std::string_view text(std::size_t column) const {
    if (table.cell(column).empty()) table.fail_at(column, "is empty");
    return text_at(table, column);
  }

  Complex value(Pair columns, ChannelInfo::Parts parts) {
    const auto is_blank = [&](std::size_t column) {
      if (table.holds_as_number(column)) return false;
      const std::string_view cell = table.cell(column);
      return cell.empty() || (cell.size() == 3 && lower_case(cell) == "nan");
    };
    const bool has_real = parts != ChannelInfo::Parts::imaginary,
               has_imaginary = parts != ChannelInfo::Parts::real;
    if ((!has_real || is_blank(columns.first)) && (!has_imaginary || is_blank(columns.second)))
      return not_read;
    return {has_real ? table.number(columns.first) : 0, has_imaginary ? table.number(columns.second) : 0};
  }

  bool is_over_time_ = false, is_pulse_ = false, is_at_header_ = false;
  std::size_t case_ = 0, sample_ = 0, x_ = 0, z_ = 0, channel_ = 0, version_ = 0;
  std::size_t reference_ = absent_column;  ///< Only if it stands in for a version that was deleted.
  Pair base_, delta_;
};

/// Goes on to the next table if `read` has come to its header.
template <class Read>
void for_each_table(Lines lines, const TableOptions& options, const Read& read) {
  for (bool has_more = true; has_more;) {
    SignalRows rows(std::move(lines), options);
    read(rows);
    has_more = rows.is_at_header();
    lines = rows.table.lines();
  }
}

class SignalTableReader {
 public:
  Signals read(Lines lines, std::optional<char> decimal_mark, const Progress& progress) {
    const std::string file(lines.file());
    for_each_table(std::move(lines), {.decimal_mark = decimal_mark, .warn = progress.warn},
                   [&](SignalRows& rows) { read_rows(rows); });
    Signals signals = builder_.finish(file);
    for (const CaseColumns& columns : case_columns_) columns.finish(signals, progress);
    if (is_raster_) signals.z_mm.resize(signals.x_mm.size());
    for (CaseInfo& info : signals.cases) restore_number_names(info);
    facts_.finish(signals);
    return signals;
  }

 private:
  void read_rows(SignalRows& rows) {
    is_raster_ |= rows.is_raster();
    facts_.start_table(rows.table, rows.has_versions() ? &rows.others : nullptr, rows.is_pulse());
    CaseColumns& case_columns = case_columns_.emplace_back(rows.table, rows.table.headings(), rows.others);
    SignalBuilder::Reading reading;
    for (std::string case_name; rows.next_row();) {
      if (const std::string_view name = rows.case_name(); name != case_name)
        reading.case_index = builder_.case_named(case_name = name);
      rows.read_place(reading);
      reading.channel = rows.channel_name();
      const bool states_facts = rows.states_facts();
      rows.read_values(reading, facts_.read_row(rows.table, reading, states_facts));
      builder_.add(reading);
      case_columns.read_row(rows.table, builder_.info(reading.case_index));
      facts_.read_history(reading.case_index, text_at(rows.table, rows.history), rows.table.cell(rows.origin),
                          states_facts);
    }
  }

  static void restore_number_names(CaseInfo& info) {
    std::vector<std::string> escaped;
    for (const auto& [key, value] : info.numbers)
      if (key.starts_with(number_prefix) && is_fact_name(key.substr(number_prefix.size())))
        escaped.push_back(key);
    for (const std::string& key : escaped)
      info.numbers[key.substr(number_prefix.size())] = info.numbers.extract(key).mapped();
  }

  SignalBuilder builder_;
  TableFacts facts_{builder_};
  std::list<CaseColumns> case_columns_;
  bool is_raster_ = false;
};

}  // namespace

bool is_signal_csv(const Lines& lines) {
  constexpr std::size_t searched_bytes = 1 << 15;
  const std::string start = lower_case(lines.ahead().substr(0, searched_bytes));
  const auto has_heading = [](std::string_view text, std::string_view key) {
    return contains(text, key) || contains(text, replaced(std::string(key), "_", " "));
  };
  // Two such words may be prose, as in "database record" and "delta resistance"; one may be missing.
  if (std::ranges::count_if(phasor_keys, [&](std::string_view key) { return has_heading(start, key); }) >= 3)
    return true;
  return std::ranges::any_of(split(start, '\n'), [&](std::string_view line) {
    return std::ranges::all_of(std::array{"case", "time", "channel", "base", "delta"},
                               [&](std::string_view key) { return contains(line, key); });
  });
}

Signals parse_signal_csv(Lines lines, std::optional<char> decimal_mark, const Progress& progress) {
  return SignalTableReader().read(std::move(lines), decimal_mark, progress);
}

Signals read_signal_csv(const std::filesystem::path& file) { return parse_signal_csv(Lines(file)); }

Origin least_replaceable_origin(Lines lines) {
  Origin origin = Origin::simulated;
  bool has_rows = false;
  for_each_table(std::move(lines), {}, [&](SignalRows& rows) {
    for (bool is_first = true; origin == Origin::simulated && rows.next_row(); is_first = false) {
      const std::string_view word = rows.table.cell(rows.origin), history = rows.table.cell(rows.history);
      has_rows = true;
      if (rows.states_facts())
        origin = word == "simulated" ? Origin::simulated : origin_in_row(word, "");
      else if (is_first || rows.has_versions() || !word.empty())  // version 1 says it in its first row alone
        origin = history.empty() ? Origin::unknown : origin_in_row(word, history);
    }
  });
  return has_rows ? origin : Origin::unknown;
}

}  // namespace foucault
