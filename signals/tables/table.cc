#include "foucault/signals/tables/table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "foucault/signals/tables/time_headings.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

constexpr std::string_view table_separators = "\t;,| ";  // a tie goes to the earlier
constexpr std::size_t most_title_rows = 500;
constexpr std::size_t most_columns = 4096;

/// A row may start with a spreadsheet's error, such as #DIV/0!, and must not get lost for that.
bool is_comment(std::string_view line) {
  if (!line.starts_with('#')) return line.starts_with('!') || line.starts_with('%');
  return !is_among(line.substr(0, line.find_first_of(table_separators)),
                   "#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE!");
}

/// Blanks also part the words of a heading, so they count only where there is no other separator.
std::string separators_in(std::string_view line, std::string_view candidates) {
  std::string found;
  for (const char separator : candidates)
    if (contains(line, {&separator, 1})) found += separator;
  return (found.empty() || found == "|") && contains(line, " ") ? found + ' ' : found;
}

std::size_t most_numbers_in(std::string_view line, std::string_view separators) {
  std::size_t most = 0;
  Cells cells;
  for (const char separator : separators) {
    cells.cut(line, separator);
    most = std::max(most, cells.size() > most_columns ? cells.size() : cells.count_numbers());
  }
  return most;
}

bool is_unit(std::string_view text) { return parse_unit(text) || seconds_in(text); }

bool holds_only_units(std::string_view line, char separator) {
  return std::ranges::all_of(parse_headings(line, separator), [](const Heading& cell) {
    return cell.key.empty() || is_unit(cell.text) || (cell.name.empty() && is_unit(cell.unit));
  });
}

/// Whether some cell is a piece of a row that commas separate, as "1000,1,2,gap" is.
bool joins_numbers(const Cells& cells) {
  for (std::size_t i = 0; i < cells.size(); ++i)
    if (std::ranges::count(cells[i], ',') > 1 && !cells.holds_number(i)) return true;
  return false;
}

/// For a table without a known header: the separator that the first row of numbers shares with the line
/// above, or else the one that shows the most numbers.
char find_separator(Lines lines, char without_numbers) {
  std::vector<std::size_t> numbers(table_separators.size());
  std::size_t line_count = most_title_rows;
  Cells cells;
  std::string title;
  for (auto line = lines.next(); line && line_count-- > 0; line = lines.next()) {
    for (std::size_t i = 0; i < numbers.size() && !is_comment(*line); ++i) {
      if (!contains(*line, table_separators.substr(i, 1))) continue;
      cells.cut(*line, table_separators[i]);
      if (cells.size() > most_columns) continue;
      if (table_separators[i] != ' ' && contains(title, table_separators.substr(i, 1)) &&
          cells.count_numbers() > std::max<std::size_t>(cells.size() / 2, 1) &&
          parse_headings(title, table_separators[i]).size() == cells.size())
        return table_separators[i];
      // Blanks also part the words of a remark, so they count only where they part every number.
      if (table_separators[i] == ' ' &&
          (line->find_first_of(";|") != std::string_view::npos || joins_numbers(cells)))
        continue;
      if (const std::size_t count = cells.count_numbers(); count > 1) numbers[i] += count;
    }
    title = std::ranges::max(numbers) == 0 ? *line : "";
  }
  if (std::ranges::max(numbers) == 0) return without_numbers;
  return table_separators[std::ranges::max_element(numbers) - numbers.begin()];
}

}  // namespace

std::vector<Heading> parse_headings(std::string_view line, char separator) {
  if (is_comment(line)) line.remove_prefix(1);
  // A header whose separator is not that of its rows is one cell to a spreadsheet, which pads or quotes it.
  line = line.substr(0, line.find_last_not_of(";,") + 1);
  if (line.size() > 1 && line.starts_with('"') && line.find('"', 1) == line.size() - 1)
    line = line.substr(1, line.size() - 2);
  Cells cells;
  cells.cut(line, separator);
  std::vector<Heading> headings;
  for (std::size_t i = 0; i < std::min(cells.size(), most_columns); ++i) {
    constexpr std::size_t longest_heading = 200;
    const std::string text(cells[i].substr(0, longest_heading));
    const bool continues = separator == ' ' && !headings.empty() && headings.back().unit.empty() &&
                           headings.back().text.size() < longest_heading &&
                           (text.starts_with('(') || text.starts_with('[') || headings.back().key == "delta");
    if (continues)
      headings.back() = parse_heading(headings.back().text + ' ' + text);
    else
      headings.push_back(parse_heading(text));
  }
  return headings;
}

LabTable::LabTable(Lines lines, const TableOptions& options)
    : lines_(std::move(lines)),
      numbers_(options.decimal_mark),
      headings_(options.headings),
      warn_(options.warn) {
  const bool has_header = !headings_.empty() || find_known_header(options);
  // Where blanks separate, a missing cell or a heading of two words would move the others into the wrong
  // columns.
  needs_full_rows_ = has_header && !options.separator && (separator_ == ' ' || header_lines_.empty());
  separator_ = options.separator ? *options.separator
               : has_header      ? separator_under_header(options)
                                 : find_separator(lines_, separator_);
  if (!has_header) find_header_above_numbers();
  needs_full_rows_ |= separator_ == ' ';
  if (!header_lines_.empty() && needs_full_rows_) regroup_blank_headings();
  if (!header_lines_.empty()) read_units_row();
  width_ = std::max(width_, headings_.size());
  footers_ = FooterFinder(width_);
}

bool LabTable::find_known_header(const TableOptions& options) {
  struct Header {
    Lines lines;
    std::string line;
    std::vector<Heading> headings;
    char separator;
    std::ptrdiff_t known;
  };
  // A title may use the same words, so the line nearer to the numbers wins a tie, as it does over prose.
  std::optional<Header> best, nearer;
  std::size_t rows_of_numbers = 0;
  Lines lines = lines_;
  const std::size_t last_line = lines.number() + most_title_rows;
  for (auto line = lines.next(); line && lines.number() <= last_line; line = lines.next()) {
    const std::string separators = separators_in(*line, options.header_separators);
    std::size_t numbers = most_numbers_in(*line, separators);
    if (best && best->separator == ' ') {  // its rows may hold any other separator, in a note
      row_.cut(*line, ' ');
      if (row_.size() >= best->headings.size() && 2 * row_.count_numbers() >= best->headings.size())
        numbers = std::max(numbers, row_.count_numbers());
    }
    if (numbers > 0 && nearer && !is_comment(*line)) best = std::exchange(nearer, std::nullopt);
    // A later block's header must not make the rows above it pass for a title.
    if (numbers > 1 && best && ++rows_of_numbers == 2) break;
    for (const char separator : numbers > 1 ? "" : separators) {
      Header header{lines, std::string(*line), parse_headings(*line, separator), separator};
      header.known = std::ranges::count_if(header.headings, options.is_known);
      const Header* rival = nearer ? &*nearer : best ? &*best : nullptr;
      const bool is_under_rival =
          rival != nullptr && rival->separator == separator && rival->lines.number() + 1 == lines.number();
      if (header.known < 2 || (is_under_rival && holds_only_units(*line, separator))) continue;
      if (rival == nullptr || header.known > rival->known) {
        best = std::move(header);
        nearer.reset();
        rows_of_numbers = 0;
      } else if (rows_of_numbers == 0 && *line != rival->line) {
        const bool beats_prose = rival->separator == ' ' && separator != ' ';
        if (beats_prose || (header.known == rival->known && numbers == 0)) nearer = std::move(header);
      }
    }
  }
  if (nearer && best && best->separator == ' ') best = std::move(nearer);
  if (!best) return false;
  lines_ = best->lines;
  header_lines_ = {best->line};
  headings_ = std::move(best->headings);
  separator_ = best->separator;
  return true;
}

/// That of the header, unless another puts more numbers under the known headings: some programs write a fixed
/// header over rows in the computer's locale. What stands in a text cell cannot change it.
char LabTable::separator_under_header(const TableOptions& options) const {
  std::vector<std::size_t> known;
  for (std::size_t i = 0; i < headings_.size(); ++i)
    if (options.is_known(headings_[i])) known.push_back(i);
  const auto numbers_under_headings = [&](char separator) {
    constexpr std::size_t rows_judged = 50;
    std::size_t count = 0;
    Cells cells;
    Lines lines = lines_;
    for (auto line = lines.next(); line && lines.number() <= lines_.number() + rows_judged;
         line = lines.next()) {
      if (!contains(*line, {&separator, 1}) || is_comment(*line)) continue;
      cells.cut(*line, separator);
      if (cells.size() > headings_.size() && cells.size() <= most_columns) cells.join_complex_numbers();
      const auto spans_columns = [&](std::size_t i) {
        return separator_ != ' ' && contains(cells[i], {&separator_, 1}) && !cells.holds_number(i);
      };
      const bool is_rival = separator != separator_;
      if (is_rival && std::ranges::any_of(known, spans_columns)) continue;
      const std::size_t numbers =
          std::ranges::count_if(known, [&](std::size_t i) { return cells.holds_number(i); });
      if (!is_rival || numbers > 1) count += numbers;
    }
    return count;
  };
  char best = separator_;
  std::size_t most = numbers_under_headings(best);
  for (const char rival : table_separators) {
    if (const std::size_t count = rival == separator_ ? 0 : numbers_under_headings(rival); count > most) {
      most = count;
      best = rival;
    }
  }
  return best;
}

/// Where blanks separate, "Coil impedance (ohm)" is one heading if only that fits the rows.
void LabTable::regroup_blank_headings() {
  Lines lines = lines_;
  row_.cut(lines.next().value_or(""), separator_);
  if (row_.count_numbers() == 0) row_.cut(lines.next().value_or(""), separator_);
  if (row_.size() > most_columns) return;
  row_.join_complex_numbers();
  if (row_.written_size() >= headings_.size()) return;
  const std::string& line = header_lines_.front();
  const std::string at_gaps = replaced(line, "  ", "\t");
  for (const std::string& marked : {at_gaps, replaced(replaced(at_gaps, ") ", ")\t"), "] ", "]\t")}) {
    std::vector<Heading> headings = parse_headings(marked, '\t');
    std::erase_if(headings, [](const Heading& heading) { return heading.text.empty(); });
    if (headings.size() != row_.size()) continue;
    headings_ = std::move(headings);
    return;
  }
}

void LabTable::find_header_above_numbers() {
  Lines lines = lines_;
  std::vector<std::pair<std::string_view, Lines>> titles;
  for (auto line = lines.next(); line && titles.size() < most_title_rows; line = lines.next()) {
    row_.cut(*line, separator_);
    if (row_.size() == 0) continue;
    if (row_.size() > most_columns)
      lines.fail(fmt::format("the row is over the limit of {} cells", most_columns));
    if (is_comment(*line) || row_.count_numbers() < 2) {
      titles.emplace_back(*line, lines);
      continue;
    }
    row_.join_complex_numbers();
    width_ = row_.size();
    if (titles.empty()) return;
    if (titles.size() > 1 && holds_only_units(titles.back().first, separator_)) titles.pop_back();
    lines_ = titles.back().second;
    headings_ = parse_headings(titles.back().first, separator_);
    if (headings_.size() < width_) headings_.clear();
    if (!headings_.empty()) header_lines_.emplace_back(titles.back().first);
    return;
  }
  throw InputError("{}: there is no table of numbers in it", lines_.file());
}

void LabTable::read_units_row() {
  Lines lines = lines_;
  const auto line = lines.next();
  if (!line) return;
  row_.cut(*line, separator_);
  if (row_.size() > headings_.size() || row_.count_numbers() > 0) return;
  const auto unit_in = [&](std::size_t column) {
    const std::string_view text = row_[column];
    const bool has_brackets = text.size() > 1 && (text.starts_with('(') || text.starts_with('['));
    return has_brackets ? text.substr(1, text.size() - 2) : text;
  };
  bool is_units_row = false;
  bool has_only_dashes = row_.size() > 1;
  for (std::size_t i = 0; i < row_.size(); ++i) {
    has_only_dashes &= row_[i].find_first_not_of('-') == std::string_view::npos;
    constexpr std::size_t longest_unknown_unit = 4;
    const bool is_known = is_unit(unit_in(i));
    if (!is_known && unit_in(i) == row_[i] && row_[i].size() > longest_unknown_unit && !has_only_dashes)
      return;
    if (!is_known) continue;
    is_units_row = true;
    const auto unit = parse_unit(unit_in(i)), stated = parse_unit(headings_[i].unit);
    const auto seconds = time_unit(headings_[i]);
    if ((unit && stated && stated->scale != unit->scale) ||
        (is_time(headings_[i]) && seconds && seconds != seconds_in(unit_in(i))))
      lines.fail(fmt::format("the unit {} contradicts the heading {}", excerpt(row_[i]),
                             excerpt(headings_[i].text)));
  }
  if (!is_units_row && !has_only_dashes) return;
  for (std::size_t i = 0; i < row_.size(); ++i)
    if (headings_[i].unit.empty() && !unit_in(i).starts_with('-') &&
        !(is_time(headings_[i]) && time_unit(headings_[i])))
      headings_[i].unit = unit_in(i);
  header_lines_.emplace_back(*line);
  lines_ = lines;
}

bool LabTable::repeats_the_header(std::string_view line) const {
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);  // files joined end to end
  return std::ranges::find(header_lines_, line) != header_lines_.end();
}

/// Passes comments and repeats of the header.
bool LabTable::cut_next_line() {
  while (separator_ != ',' || !row_.take_held(lines_)) {
    const auto line = lines_.next();
    if (!line) return false;
    if (is_comment(*line)) {
      // A case may be named #1, but then its row has the table's width.
      row_.cut(*line, separator_);
      if (row_.size() > width_ || 2 * row_.count_numbers() + 2 < row_.size() || row_.count_numbers() < 2)
        continue;
    }
    if (repeats_the_header(*line)) continue;
    row_.cut(*line, separator_, &lines_);
    break;
  }
  return true;
}

bool LabTable::next_row() {
  bool follows_empty_row = false;
  while (cut_next_line()) {
    follows_empty_row |= row_.size() == 0;
    if (row_.size() == 0) continue;
    if (row_.size() > width_) row_.join_complex_numbers();
    if (!footers_.is_plainly_data(row_, lines_) && leaves_out_row(follows_empty_row)) continue;
    if (row_.size() > width_ || (needs_full_rows_ && row_.written_size() < width_))
      lines_.fail(fmt::format("the row has {} cells and the table {} columns{}", row_.size(), width_,
                              separator_ == ',' && row_.size() > width_
                                  ? "; decimal commas need semicolons between the cells"
                                  : ""));
    return true;
  }
  numbers_.check(lines_.file(), separator_);
  return false;
}

bool LabTable::leaves_out_row(bool follows_empty_row) {
  const FooterFinder::Row kind = footers_.judge(row_, lines_, separator_, follows_empty_row);
  if (kind == FooterFinder::Row::data) return false;
  const std::string place = fmt::format("{}:{}", lines_.file(), lines_.number());
  if (kind == FooterFinder::Row::summary) {
    warn_(fmt::format("{}: this row sums up the others, so it is left out", place));
  } else {
    warn_(fmt::format("{}: the table ends here; {} and what follows are left out", place, excerpt(row_[0])));
    while (lines_.next()) continue;
  }
  return true;
}

TableSample LabTable::sample() const {
  // Enough to pass a scan's quiet start, and a hundredth of a table that is large enough to take time.
  const std::size_t most_rows = std::clamp<std::size_t>(50'000 / std::max<std::size_t>(width_, 1), 10, 1000);
  LabTable ahead = *this;
  ahead.warn_ = [](std::string_view) {};
  TableSample sample{.columns = std::vector<TableSample::Column>(width_)};
  try {
    while (sample.lines.size() < most_rows && ahead.next_row()) {
      sample.lines.push_back(ahead.lines_.number());
      for (std::size_t i = 0; i < width_; ++i) {
        TableSample::Column& column = sample.columns[i];
        const Complex value = column.values.emplace_back(ahead.numbers_.read_complex(ahead.row_[i], 0));
        if (std::isnan(value.real())) continue;
        ahead.footers_.tally(i, value.real());
        const bool is_real = value.imag() == 0 && !std::isnan(ahead.numbers_.read(ahead.row_[i], 0));
        ++(is_real ? column.real_cells : column.complex_cells);
        if (is_real) column.rounding.add(ahead.row_[i]);
      }
    }
  } catch (const InputError&) {
    return sample;  // the walk itself will come to the fault
  }
  return sample;
}

void LabTable::refuse_cell(std::size_t column) const {
  fail_at(column, row_[column].empty() ? "is empty; it must be a number"
                                       : fmt::format("is {}; it must be a number", excerpt(row_[column])));
}

/// NumPy writes every column of a complex table as complex.
double LabTable::real_written_as_complex(std::size_t column) {
  const Complex whole = numbers_.read_complex(row_[column], lines_.number());
  if (whole.imag() != 0 || row_[column].find_first_of("ij") == std::string_view::npos) refuse_cell(column);
  return whole.real();
}

bool LabTable::says_missing(std::size_t column) const {
  const std::string_view cell = row_[column];
  // A short row may have lost any of its cells, and a file may have been cut off before a number's digits.
  const bool ends_file = column + 1 == row_.written_size() && !lines_.has_line_end();
  if (column >= row_.written_size() || (ends_file && (cell.empty() || cell == "-"))) return false;
  return says_no_value(cell);
}

double LabTable::number_or_missing(std::size_t column) {
  const double value = real_in(column);
  if (!std::isnan(value))
    footers_.tally(column, value);
  else if (!says_missing(column))
    refuse_cell(column);
  return value;
}

Complex LabTable::complex_or_missing(std::size_t column) {
  Complex value = row_.held(column);
  if (std::isnan(value.real())) value = numbers_.read_complex(row_[column], lines_.number());
  if (!std::isnan(value.real()))
    footers_.tally(column, value.real());
  else if (!says_missing(column) && !contains(lower_case(row_[column]), "nan"))  // as in (nan+nanj)
    refuse_cell(column);
  return value;
}

void LabTable::fail_at(std::size_t column, std::string_view cause) const {
  const bool is_named = column < headings_.size() && !headings_[column].text.empty();
  lines_.fail(fmt::format(
      "{} {}", is_named ? excerpt(headings_[column].text) : fmt::format("column {}", column + 1), cause));
}

}  // namespace foucault
