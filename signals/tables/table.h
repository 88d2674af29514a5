#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/signals/tables/cells.h"
#include "foucault/signals/tables/footers.h"
#include "foucault/signals/tables/heading.h"
#include "foucault/signals/tables/text.h"

namespace foucault {

struct TableOptions {
  /// The line with the most known headings is the header. Failing that, it is the one above the numbers.
  std::function<bool(const Heading&)> is_known = [](const Heading&) { return false; };
  std::optional<char> decimal_mark;
  /// For formats that say these themselves. With headings, the rows start at once.
  std::optional<char> separator;
  std::vector<Heading> headings;
  /// What may part the headings, besides blanks.
  std::string header_separators = "\t;,|";
  /// Hears of total rows and footers, which are left out.
  std::function<void(std::string_view message)> warn = [](std::string_view) {};
};

/// The numbers of a table's first rows, by which to tell what its columns hold.
struct TableSample {
  struct Column {
    std::vector<Complex> values;  ///< NaN where a cell is no number.
    Rounding rounding;
    std::size_t real_cells = 0;
    std::size_t complex_cells = 0;
  };

  std::vector<Column> columns;
  std::vector<std::size_t> lines;
};

/// A table as labs save them, read row by row. It finds the separator, the header below any title rows, a
/// row of units and the decimal mark, and skips empty rows, comments, repeats of the header, totals and a
/// footer.
class LabTable {
 public:
  LabTable(Lines lines, const TableOptions& options);

  /// Empty if the table has no header.
  [[nodiscard]] const std::vector<Heading>& headings() const { return headings_; }
  /// That of the header, or else of the first row.
  [[nodiscard]] std::size_t width() const { return width_; }
  /// Stands on the present row; before the first, on the header.
  [[nodiscard]] const Lines& lines() const { return lines_; }

  /// Looks ahead, as far as the first faulty row at most.
  [[nodiscard]] TableSample sample() const;

  /// Read on to the end: only then is the decimal mark checked.
  bool next_row();
  [[nodiscard]] std::string_view cell(std::size_t column) const { return row_[column]; }
  /// Of a table in memory, whose numbers have no text until it is asked for.
  [[nodiscard]] bool holds_as_number(std::size_t column) const {
    return !std::isnan(row_.held(column).real());
  }
  std::optional<double> try_number(std::size_t column) { return unless_nan(real_in(column)); }
  double number(std::size_t column) {
    double value = real_in(column);
    if (std::isnan(value)) value = real_written_as_complex(column);
    footers_.tally(column, value);
    return value;
  }
  /// NaN where the cell plainly says that there is none, as an empty one or "n/a" does.
  double number_or_missing(std::size_t column);
  Complex complex_or_missing(std::size_t column);
  [[noreturn]] void fail_at(std::size_t column, std::string_view cause) const;

 private:
  /// NaN if the cell is no real number.
  double real_in(std::size_t column) {
    const Complex held = row_.held(column);
    return !std::isnan(held.real()) && held.imag() == 0 ? held.real()
                                                        : numbers_.read(row_[column], lines_.number());
  }
  bool cut_next_line();
  bool find_known_header(const TableOptions& options);
  void find_header_above_numbers();
  [[nodiscard]] char separator_under_header(const TableOptions& options) const;
  void regroup_blank_headings();
  void read_units_row();
  bool leaves_out_row(bool follows_empty_row);
  double real_written_as_complex(std::size_t column);
  [[noreturn]] void refuse_cell(std::size_t column) const;
  [[nodiscard]] bool says_missing(std::size_t column) const;
  [[nodiscard]] bool repeats_the_header(std::string_view line) const;

  Lines lines_;
  NumberReader numbers_;
  char separator_ = ',';
  bool needs_full_rows_ = false;
  std::vector<Heading> headings_;
  std::vector<std::string> header_lines_;
  std::size_t width_ = 0;
  Cells row_;
  FooterFinder footers_;
  std::function<void(std::string_view)> warn_;
};

/// The headings in one line; blanks inside "Delta R (ohm)" do not part it even where blanks separate.
std::vector<Heading> parse_headings(std::string_view line, char separator);

}  // namespace foucault
