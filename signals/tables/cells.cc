#include "foucault/signals/tables/cells.h"

#include <csv.h>

#include <algorithm>
#include <memory>

#include "foucault/support/error.h"
#include "foucault/support/numbers.h"

namespace foucault {
namespace {

/// Whether the text is a whole number with `mark` between its thousands, such as 12,500.
bool groups_thousands(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text.front() == '0') return false;
  for (std::size_t i = 0; i < text.size(); ++i)
    if ((text.size() - i) % 4 == 0 ? text[i] != mark : text[i] < '0' || text[i] > '9') return false;
  return true;
}

}  // namespace

void Cells::cut(std::string_view line, char separator, Lines* more) {
  cells_.clear();
  if (line.find('"') != std::string_view::npos) {
    cut_quoted(line, separator, more);
  } else if (separator == ' ') {
    cells_ = split(line, ' ');
  } else {  // nearly every line of a large table, which libcsv would copy byte by byte
    for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
      end = line.find(separator);
      cells_.push_back(trimmed(line.substr(0, end)));
    }
  }
  written_size_ = cells_.size();
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

void Cells::cut_quoted(std::string_view line, char separator, Lines* more) {
  struct Row {
    std::vector<std::string>& cells;
    bool has_ended = false;
  } row{unquoted_};
  unquoted_.clear();
  const auto on_cell = [](void* text, std::size_t size, void* state) {
    static_cast<Row*>(state)->cells.emplace_back(std::string_view(static_cast<const char*>(text), size));
  };
  const auto on_end = [](int, void* state) { static_cast<Row*>(state)->has_ended = true; };
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, 4096);
  csv_set_term_func(&parser, [](unsigned char letter) -> int { return letter == '\n'; });
  const auto feed = [&](std::string_view text) {
    csv_parse(&parser, text.data(), text.size(), on_cell, on_end, &row);
  };
  feed(line);
  if (more == nullptr) {
    csv_fini(&parser, on_cell, on_end, &row);
  } else {
    const Lines start = *more;
    constexpr std::size_t most_lines_in_a_cell = 100;
    for (feed("\n"); !row.has_ended; feed("\n")) {
      const auto next = more->next();
      if (!next || more->number() > start.number() + most_lines_in_a_cell)
        start.fail("a quote is never closed");
      feed(*next);
    }
  }
  if (separator == ' ') std::erase(unquoted_, "");
  cells_.assign(unquoted_.begin(), unquoted_.end());
}

std::size_t Cells::count_numbers() const {
  return std::ranges::count_if(
      cells_, [](std::string_view cell) { return !std::isnan(NumberReader().read(cell, 0)); });
}

double NumberReader::read(std::string_view cell, std::size_t line) {
  double value = read_with(decimal_mark_.value_or('.'), cell, line);
  if (std::isnan(value) && !decimal_mark_) value = read_with(',', cell, line);
  constexpr std::size_t longest_grouped_number = 64;
  return std::isnan(value) && cell.size() <= longest_grouped_number ? read_grouped(cell, line) : value;
}

double NumberReader::read_with(char mark, std::string_view cell, std::size_t line) {
  const double value = number_or_nan(cell, mark);
  if (std::isnan(value)) return value;
  MarkUse& use = mark == '.' ? point_ : comma_;
  if (cell.size() <= 8 && groups_thousands(cell, mark)) {
    if (use.doubtful_cell.empty()) use = {use.is_decimal, std::string(cell), line};
  } else if (!use.is_decimal) {
    use.is_decimal = cell.find(mark) != std::string_view::npos;
  }
  return value;
}

/// Numbers as a spreadsheet shows them: padded, with a typeset minus or with thousands set apart.
double NumberReader::read_grouped(std::string_view cell, std::size_t line) {
  std::string text = replaced(replaced(std::string(cell), "\u00a0", " "), "\u202f", " ");
  text = replaced(std::string(trimmed(text)), "\u2212", "-");
  if (text != cell) return read(text, line);
  for (const char group : {',', '.', ' ', '\''}) {
    for (const char mark : {'.', ','}) {
      if (mark == group || mark != decimal_mark_.value_or(mark)) continue;
      if (groups_thousands(cell.substr(0, cell.find(mark)), group))
        return read_with(mark, replaced(text, {&group, 1}, ""), line);
    }
  }
  return not_a_number;
}

void NumberReader::check(std::string_view file, char separator) const {
  if (decimal_mark_) return;
  const auto refuse = [&](const MarkUse& use) {
    if (use.doubtful_cell.empty()) return;
    throw InputError(
        "{}:{}: the mark in '{}' may set off decimals or thousands; save the numbers without thousands "
        "separators, or import with --decimal point or --decimal comma",
        file, use.doubtful_line, use.doubtful_cell);
  };
  if (comma_.is_decimal) refuse(point_);
  // Semicolons are how spreadsheets make room for a decimal comma.
  const bool has_points = point_.is_decimal || !point_.doubtful_cell.empty();
  if (has_points || (!comma_.is_decimal && separator != ';')) refuse(comma_);
}

}  // namespace foucault
