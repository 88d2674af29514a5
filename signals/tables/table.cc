#include "foucault/signals/tables/table.h"

#include <algorithm>
#include <array>

#include "foucault/support/error.h"

namespace foucault {
namespace {

constexpr std::string_view table_separators = "\t;,| ";  // a tie goes to the earlier
constexpr std::size_t most_title_rows = 500;
constexpr std::size_t most_columns = 4096;

bool is_comment(std::string_view line) { return !line.empty() && contains("#!%", line.substr(0, 1)); }

/// The separator that shows the most numbers in the next lines.
char find_separator(Lines lines, std::size_t line_count, char without_numbers) {
  std::vector<std::size_t> numbers(table_separators.size());
  Cells cells;
  for (auto line = lines.next(); line && line_count-- > 0; line = lines.next()) {
    for (std::size_t i = 0; i < numbers.size() && !is_comment(*line); ++i) {
      if (!contains(*line, table_separators.substr(i, 1))) continue;
      cells.cut(*line, table_separators[i]);
      if (cells.size() > most_columns) continue;
      // Blanks also part the words of a remark, so they count only where there is no other separator.
      if (table_separators[i] == ' ' && line->find_first_of(";|") != std::string_view::npos) continue;
      if (const std::size_t count = cells.count_numbers(); count > 1) numbers[i] += count;
    }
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
    : lines_(std::move(lines)), numbers_(options.decimal_mark), headings_(options.headings) {
  const bool has_header = !headings_.empty() || find_known_header(options);
  separator_ = options.separator ? *options.separator
                                 : find_separator(lines_, has_header ? 50 : most_title_rows, separator_);
  if (!has_header) find_header_above_numbers();
  if (!header_lines_.empty()) read_units_row();
  width_ = std::max(width_, headings_.size());
}

bool LabTable::find_known_header(const TableOptions& options) {
  Lines lines = lines_;
  std::ptrdiff_t most_known = 1;
  std::size_t rows_of_numbers = 0;
  const std::size_t last_line = lines.number() + most_title_rows;
  for (auto line = lines.next(); line && lines.number() <= last_line; line = lines.next()) {
    bool has_numbers = false;
    for (const char separator : table_separators) {
      if (!contains(*line, {&separator, 1})) continue;
      if (separator == ' ' && line->find_first_of("\t;,|") != std::string_view::npos &&
          !contains(*line, "|Z|"))
        continue;
      row_.cut(*line, separator);
      has_numbers = row_.size() > most_columns || row_.count_numbers() > 1;
      if (has_numbers) break;
      std::vector<Heading> headings = parse_headings(*line, separator);
      const auto known = std::ranges::count_if(headings, options.is_known);
      // A title may use the same words, so the line nearer to the numbers wins a tie, as it does over prose.
      const bool is_nearer = !headings_.empty() && rows_of_numbers == 0 && *line != header_lines_.front();
      const bool beats_prose = separator_ == ' ' && separator != ' ' && known > 1;
      if (known <= most_known && !(is_nearer && (known == most_known || beats_prose))) continue;
      most_known = known;
      separator_ = separator;
      headings_ = std::move(headings);
      header_lines_ = {std::string(*line)};
      lines_ = lines;
      rows_of_numbers = 0;
    }
    // A later block's header must not make the rows above it pass for a title.
    if (has_numbers && !headings_.empty() && ++rows_of_numbers == 2) break;
  }
  return !headings_.empty();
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
    width_ = row_.size();
    if (titles.empty()) return;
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
    const auto unit = parse_unit(unit_in(i));
    constexpr std::size_t longest_unknown_unit = 4;
    if (!unit && unit_in(i) == row_[i] && row_[i].size() > longest_unknown_unit && !has_only_dashes) return;
    if (!unit) continue;
    is_units_row = true;
    const auto stated = parse_unit(headings_[i].unit);
    if (stated && stated->scale != unit->scale)
      lines.fail(fmt::format("the unit {} contradicts the heading {}", excerpt(row_[i]),
                             excerpt(headings_[i].text)));
  }
  if (!is_units_row && !has_only_dashes) return;
  for (std::size_t i = 0; i < row_.size(); ++i)
    if (headings_[i].unit.empty() && !unit_in(i).starts_with('-')) headings_[i].unit = unit_in(i);
  header_lines_.emplace_back(*line);
  lines_ = lines;
}

bool LabTable::repeats_the_header(std::string_view line) const {
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);  // files joined end to end
  return std::ranges::find(header_lines_, line) != header_lines_.end();
}

bool LabTable::next_row() {
  while (const auto line = lines_.next()) {
    if (is_comment(*line)) {
      // A case may be named #1, but then its row has the table's width.
      row_.cut(*line, separator_);
      if (row_.size() > width_ || 2 * row_.count_numbers() + 2 < row_.size() || row_.count_numbers() < 2)
        continue;
    }
    if (repeats_the_header(*line)) continue;
    row_.cut(*line, separator_, &lines_);
    if (row_.size() == 0) continue;
    // Where blanks separate, a missing cell would move the others into the wrong columns.
    if (row_.size() > width_ || (separator_ == ' ' && row_.size() < width_))
      lines_.fail(fmt::format("the row has {} cells and the table {} columns{}", row_.size(), width_,
                              separator_ == ',' ? "; decimal commas need semicolons between the cells" : ""));
    return true;
  }
  numbers_.check(lines_.file(), separator_);
  return false;
}

double LabTable::number(std::size_t column) {
  if (const double value = numbers_.read(row_[column], lines_.number()); !std::isnan(value)) return value;
  fail_at(column, row_[column].empty() ? "is empty; it must be a number"
                                       : fmt::format("is {}; it must be a number", excerpt(row_[column])));
}

bool LabTable::says_missing(std::size_t column) const {
  const std::string_view cell = row_[column];
  // A short row may have lost any of its cells, and a file may have been cut off before a number's digits.
  const bool ends_file = column + 1 == row_.written_size() && !lines_.has_line_end();
  if (column >= row_.written_size() || (ends_file && (cell.empty() || cell == "-"))) return false;
  static constexpr std::array<std::string_view, 13> words{
      "nan", "-nan", "+nan", "na", "n/a", "n.a.", "#n/a", "#", "null", "none", "missing", "\u2013", "\u2014"};
  return cell.find_first_not_of('-') == std::string_view::npos ||
         std::ranges::count(words, lower_case(cell)) > 0;
}

double LabTable::number_or_missing(std::size_t column) {
  const double value = numbers_.read(row_[column], lines_.number());
  return !std::isnan(value) || says_missing(column) ? value : number(column);
}

void LabTable::fail_at(std::size_t column, std::string_view cause) const {
  const bool is_named = column < headings_.size() && !headings_[column].text.empty();
  lines_.fail(fmt::format(
      "{} {}", is_named ? excerpt(headings_[column].text) : fmt::format("column {}", column + 1), cause));
}

}  // namespace foucault
