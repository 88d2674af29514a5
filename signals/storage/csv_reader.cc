#include <algorithm>
#include <array>

#include "foucault/signals/storage/builder.h"
#include "foucault/signals/storage/case_columns.h"
#include "foucault/signals/storage/csv.h"
#include "foucault/signals/storage/version_1.h"
#include "foucault/signals/tables/table.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

enum SignalColumn {
  case_column,
  frequency_column,
  x_column,
  channel_column,
  base_re,
  base_im,
  delta_re,
  delta_im,
  z_column,
  origin_column,
  history_column
};
constexpr std::array<std::string_view, 11> signal_column_keys{
    "case",     "frequency_hz", "x_mm", "channel", "base_re", "base_im",
    "delta_re", "delta_im",     "z_mm", "origin",  "history"};
constexpr std::size_t absent_column = std::string_view::npos;

bool is_signal_column(const Heading& heading) {
  return std::ranges::find(signal_column_keys, heading.key) != signal_column_keys.end();
}

class SignalTableReader {
 public:
  SignalTableReader(Lines lines, std::optional<char> decimal_mark)
      : table_(std::move(lines), {.is_known = is_signal_column, .decimal_mark = decimal_mark}) {
    columns_.fill(absent_column);
    for (std::size_t i = 0; i < table_.headings().size(); ++i) {
      const auto* key = std::ranges::find(signal_column_keys, table_.headings()[i].key);
      if (key == signal_column_keys.end())
        other_columns_.push_back(i);
      else if (std::exchange(columns_[key - signal_column_keys.begin()], i) != absent_column)
        table_.fail_at(i, "heads two columns");
    }
    for (int required = case_column; required <= delta_im; ++required)
      if (columns_[required] == absent_column)
        table_.lines().fail(
            fmt::format("the column '{}' is missing; a signal table has case, frequency_hz, x_mm, "
                        "channel, base_re, base_im, delta_re and delta_im",
                        signal_column_keys[required]));
  }

  Signals read(const Progress& progress) {
    CaseColumns case_columns(table_, table_.headings(), other_columns_);
    SignalBuilder::Reading reading;
    for (std::string case_name; table_.next_row();) {
      if (const std::string_view name = text(case_column); name != case_name)
        reading.case_index = builder_.case_named(case_name = name);
      read_row(reading);
      builder_.add(reading);
      case_columns.read_row(table_, builder_.info(reading.case_index));
      read_provenance();
    }
    Signals signals = builder_.finish(std::string(table_.lines().file()));
    case_columns.finish(signals, progress);
    if (columns_[z_column] != absent_column) signals.z_mm.resize(signals.x_mm.size());
    signals.history = std::move(history_);
    Version1Migration(signals, origin_).migrate(signals);
    return signals;
  }

 private:
  [[nodiscard]] std::string_view text(SignalColumn column) const {
    if (table_.cell(columns_[column]).empty()) table_.fail_at(columns_[column], "is empty");
    return text_at(table_, columns_[column]);
  }

  Complex value(SignalColumn real, SignalColumn imaginary) {
    const auto is_blank = [&](SignalColumn column) {
      const std::string_view cell = table_.cell(columns_[column]);
      return cell.empty() || (cell.size() == 3 && lower_case(cell) == "nan");
    };
    if (is_blank(real) && is_blank(imaginary)) return not_read;
    return {table_.number(columns_[real]), table_.number(columns_[imaginary])};
  }

  void read_row(SignalBuilder::Reading& reading) {
    reading.frequency_hz = table_.number(columns_[frequency_column]);
    if (reading.frequency_hz <= 0) table_.fail_at(columns_[frequency_column], "must be above 0");
    reading.x_mm = table_.number(columns_[x_column]);
    if (columns_[z_column] != absent_column) reading.z_mm = table_.number(columns_[z_column]);
    reading.channel = text(channel_column);
    reading.base = value(base_re, base_im);
    reading.delta = value(delta_re, delta_im);
    reading.line = table_.lines().number();
    if (!is_known(reading.delta) && table_.cell(columns_[delta_re]).empty() && !table_.lines().peek())
      table_.fail_at(columns_[delta_re], "is empty; the file may be cut short");
  }

  void read_provenance() {
    if (const std::string_view origin = table_.cell(columns_[origin_column]); !origin.empty()) {
      if (lower_case(origin) == "simulated") origin_ = Origin::simulated;
      if (lower_case(origin) == "measured") origin_ = Origin::measured;
    }
    std::string_view steps = text_at(table_, columns_[history_column]);
    if (!history_.empty()) return;
    while (!steps.empty()) {
      history_.emplace_back(steps.substr(0, steps.find(history_separator)));
      steps.remove_prefix(std::min(steps.size(), history_.back().size() + history_separator.size()));
    }
  }

  LabTable table_;
  std::array<std::size_t, signal_column_keys.size()> columns_{};
  std::vector<std::size_t> other_columns_;
  SignalBuilder builder_;
  Origin origin_ = Origin::unknown;
  std::vector<std::string> history_;
};

}  // namespace

bool is_signal_csv(const Lines& lines) {
  constexpr std::size_t searched_bytes = 1 << 15;
  const std::string start = lower_case(lines.ahead().substr(0, searched_bytes));
  // Two such words may be prose, as in "database record" and "delta resistance"; one may be missing.
  const auto is_there = [&](std::string_view key) {
    return contains(start, key) || contains(start, replaced(std::string(key), "_", " "));
  };
  return std::count_if(&signal_column_keys[base_re], &signal_column_keys[delta_im + 1], is_there) >= 3;
}

Signals parse_signal_csv(Lines lines, std::optional<char> decimal_mark, const Progress& progress) {
  return SignalTableReader(std::move(lines), decimal_mark).read(progress);
}

Signals read_signal_csv(const std::filesystem::path& file) { return parse_signal_csv(Lines(file)); }

}  // namespace foucault
