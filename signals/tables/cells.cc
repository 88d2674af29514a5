#include "foucault/signals/tables/cells.h"

#include <csv.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <memory>

#include "foucault/signals/tables/memory_table.h"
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

constexpr Complex no_complex_number{not_a_number, not_a_number};

Complex if_both_numbers(double real, double imaginary) {
  return std::isunordered(real, imaginary) ? no_complex_number : Complex(real, imaginary);
}

}  // namespace

void Cells::cut(std::string_view line, char separator, Lines* more) {
  cells_.clear();
  held_table_ = nullptr;
  held_numbers_.clear();
  if (line.find('"') != std::string_view::npos) {
    cut_quoted(line, separator, more);
  } else if (separator == ' ') {
    cells_ = split(line, ' ');
  } else {  // nearly every line of a large table, which libcsv would copy byte by byte
    for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
      end = line.find(separator);
      const std::string_view cell = trimmed({line.data(), std::min(end, line.size())});
      cells_.emplace_back(cell.data(), cell.size());
    }
  }
  written_size_ = cells_.size();
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool Cells::take_held(Lines& lines) {
  const MemoryTable* const table = lines.held_table();
  if (table == nullptr || lines.number() < table->header_lines()) return false;
  held_table_ = table;
  held_row_ = lines.number() - table->header_lines();
  written_size_ = table->columns.size();
  held_numbers_.resize(written_size_);
  for (std::size_t i = 0; i < written_size_; ++i) held_numbers_[i] = table->number(held_row_, i);
  const auto is_text = [](Complex number) { return std::isnan(number.real()); };
  if (std::ranges::all_of(held_numbers_, is_text)) return false;
  unquoted_.resize(written_size_);
  cells_.assign(written_size_, {});
  while (is_text(held_numbers_[size() - 1]) && held_text(size() - 1).empty()) cells_.pop_back();
  lines.skip_held_line();
  return true;
}

std::string_view Cells::held_text(std::size_t column) const {
  return cells_[column] = unquoted_[column] = held_table_->text(held_row_, column);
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

bool Cells::holds_number(std::size_t column) const {
  const std::string_view cell = (*this)[column];
  // "j2" is more often a name than a number.
  if (cell.empty() || std::isalpha(static_cast<unsigned char>(cell.front())) != 0) return false;
  return !std::isnan(NumberReader().read_complex(cell, 0).real());
}

std::size_t Cells::count_numbers() const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < size(); ++i) count += holds_number(i) ? 1 : 0;
  return count;
}

void Cells::join_complex_numbers() {
  if (held_table_ != nullptr) return;
  std::vector<std::string> joined;
  for (std::size_t i = 0; i < size(); ++i) {
    std::string& cell = joined.emplace_back(cells_[i]);
    const bool has_lone_sign = (*this)[i + 1] == "+" || (*this)[i + 1] == "-";
    if (!has_lone_sign && !(cell.starts_with('(') && (*this)[i + 1].ends_with(')'))) continue;
    std::string whole = has_lone_sign ? fmt::format("{}{}{}", cell, cells_[i + 1], (*this)[i + 2])
                                      : fmt::format("{},{}", cell, cells_[i + 1]);
    if (std::isnan(NumberReader().read_complex(whole, 0).real())) continue;
    cell = std::move(whole);
    i += has_lone_sign ? 2 : 1;
  }
  written_size_ -= size() - joined.size();
  unquoted_ = std::move(joined);
  cells_.assign(unquoted_.begin(), unquoted_.end());
}

void Rounding::add(std::string_view number) {
  const std::size_t exponent_at = std::min(number.find_first_of("eE"), number.size());
  const std::string_view mantissa = number.substr(0, exponent_at);
  const auto digits_from = [&](std::size_t start) {
    return static_cast<int>(
        std::ranges::count_if(mantissa.substr(std::min(start, mantissa.size())),
                              [](char letter) { return letter >= '0' && letter <= '9'; }));
  };
  const double exponent =
      exponent_at < number.size() ? parse_number(number.substr(exponent_at + 1)).value_or(0) : 0;
  most_digits_ = std::max(most_digits_, digits_from(mantissa.find_first_of("123456789")));
  lowest_power_ = std::min(lowest_power_, static_cast<int>(std::clamp(exponent, -400.0, 400.0)) -
                                              digits_from(mantissa.find_last_of(".,")));
}

double Rounding::of(double value) const {
  if (most_digits_ == 0) return lowest_power_ < 0 ? 0.5 * std::pow(10, lowest_power_) : 0;
  return 0.5 * std::pow(10, std::max<double>(lowest_power_,
                                             std::floor(std::log10(std::abs(value))) + 1 - most_digits_));
}

double NumberReader::read_and_learn(std::string_view cell, std::size_t line) {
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
    has_ungrouped_thousands_ |= std::abs(value) >= 1000;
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

Complex NumberReader::read_complex(std::string_view cell, std::size_t line) {
  if (const double real = read(cell, line); !std::isnan(real)) return real;
  constexpr std::size_t longest_complex_number = 128;
  if (cell.size() > longest_complex_number || cell.find_first_of("0123456789") == std::string_view::npos)
    return no_complex_number;
  const std::string plain = replaced(replaced(lower_case(cell), "\u2212", "-"), "im", "i");
  std::string_view text = plain;
  const bool has_brackets = text.starts_with('(') && text.ends_with(')');
  if (has_brackets) text = trimmed(text.substr(1, text.size() - 2));
  if (text.find_first_of("ij") != std::string_view::npos) return read_sum(text, line);
  constexpr std::string_view angle_sign = "\u2220", degree_sign = "\u00b0";
  if (const std::size_t at = text.find(angle_sign);
      at != std::string_view::npos && text.ends_with(degree_sign)) {
    text.remove_suffix(degree_sign.size());
    const double magnitude = read_term(text.substr(0, at), line);
    const double angle = read_term(text.substr(at + angle_sign.size()), line);
    return magnitude >= 0 && !std::isnan(angle) ? std::polar(magnitude, angle * degree) : no_complex_number;
  }
  const std::vector<std::string_view> parts = split(text, ',');
  if (!has_brackets || parts.size() != 2) return no_complex_number;
  return if_both_numbers(number_or_nan(parts[0], '.'), number_or_nan(parts[1], '.'));
}

/// A real term, if any, and then an imaginary one.
Complex NumberReader::read_sum(std::string_view text, std::size_t line) {
  std::size_t sign = text.find_first_of("+-", 1);
  while (sign != std::string_view::npos && text[sign - 1] == 'e') sign = text.find_first_of("+-", sign + 1);
  const double real = sign == std::string_view::npos ? 0 : read_term(text.substr(0, sign), line);
  if (sign != std::string_view::npos) text.remove_prefix(sign);
  double direction = 1;
  for (; text.starts_with('+') || text.starts_with('-'); text = trimmed(text.substr(1)))
    if (text.starts_with('-')) direction = -direction;
  if (text.starts_with('i') || text.starts_with('j'))
    text = trimmed(text.substr(text.substr(1).starts_with('*') ? 2 : 1));
  else if (text.ends_with('i') || text.ends_with('j'))
    text = trimmed(text.substr(0, text.size() - (text.substr(0, text.size() - 1).ends_with('*') ? 2 : 1)));
  else
    return no_complex_number;
  return if_both_numbers(real, direction * (text.empty() ? 1 : read_term(text, line)));
}

/// No program groups thousands within a complex number, so a mark in one is decimal.
double NumberReader::read_term(std::string_view term, std::size_t line) {
  term = trimmed(term);
  const char mark = decimal_mark_.value_or(contains(term, ",") ? ',' : '.');
  const double value = read_with(mark, term, line);
  if (!std::isnan(value) && contains(term, {&mark, 1})) (mark == '.' ? point_ : comma_).is_decimal = true;
  return value;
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
  // Semicolons are how spreadsheets make room for a decimal comma.
  if (comma_.is_decimal || (separator == ';' && !point_.is_decimal && !has_ungrouped_thousands_))
    refuse(point_);
  const bool has_points = point_.is_decimal || !point_.doubtful_cell.empty();
  if (has_points || (!comma_.is_decimal && separator != ';')) refuse(comma_);
}

}  // namespace foucault
