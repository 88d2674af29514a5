#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foucault/signals/tables/lines.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// One line of a table, cut into cells. They last until the next `cut`.
class Cells {
 public:
  /// A space separates by runs of blanks. A quoted cell may run on into the lines of `more`.
  void cut(std::string_view line, char separator, Lines* more = nullptr);
  /// Takes the next line of a table in memory as it is held, if it has a number. Any other is to be cut.
  bool take_held(Lines& lines);

  /// Without the empty cells at the end.
  [[nodiscard]] std::size_t size() const { return cells_.size(); }
  /// With them.
  [[nodiscard]] std::size_t written_size() const { return written_size_; }
  /// Empty past the end.
  std::string_view operator[](std::size_t column) const {
    if (column >= cells_.size()) return {};
    return cells_[column].empty() && held_table_ != nullptr ? held_text(column) : cells_[column];
  }
  /// NaN unless a table in memory holds the cell as a number.
  [[nodiscard]] Complex held(std::size_t column) const {
    return column < held_numbers_.size() ? held_numbers_[column] : not_a_number;
  }
  /// Real or complex.
  [[nodiscard]] bool holds_number(std::size_t column) const;
  [[nodiscard]] std::size_t count_numbers() const;
  /// Puts together again what the separator has parted of "5 + 2i" or "(5,2)".
  void join_complex_numbers();

 private:
  void cut_quoted(std::string_view line, char separator, Lines* more);
  std::string_view held_text(std::size_t column) const;

  // The text of a held number is written when it is first asked for.
  mutable std::vector<std::string_view> cells_;
  mutable std::vector<std::string> unquoted_;
  const MemoryTable* held_table_ = nullptr;
  std::size_t held_row_ = 0;
  std::vector<Complex> held_numbers_;
  std::size_t written_size_ = 0;
};

/// How finely numbers were written down, by the finest of them: %g and spreadsheets drop trailing zeros.
class Rounding {
 public:
  void add(std::string_view number);
  /// How far the true value may lie from one that was so written.
  [[nodiscard]] double of(double value) const;

 private:
  int most_digits_ = 0;
  int lowest_power_ = std::numeric_limits<int>::max();
};

/// Reads one table's numbers, with a decimal point or a decimal comma. "1.250" and "1,250" could also be
/// thousands, so they are taken as decimals and `check` then asks whether the whole table bears that out.
class NumberReader {
 public:
  /// With a `decimal_mark`, the other mark can only group thousands.
  explicit NumberReader(std::optional<char> decimal_mark = std::nullopt) : decimal_mark_(decimal_mark) {}

  /// NaN if the cell is no number.
  double read(std::string_view cell, std::size_t line) {
    // Once the point is known to be decimal, only a cell that looks like thousands has anything more to tell.
    if (point_.is_decimal && (cell.size() < 5 || cell[cell.size() - 4] != '.'))
      if (const double value = number_or_nan(cell, '.'); !std::isnan(value)) return value;
    return read_and_learn(cell, line);
  }
  /// Also as Python, MATLAB, Julia, Mathematica, spreadsheets and C++ write complex numbers, or "5∠30°".
  Complex read_complex(std::string_view cell, std::size_t line);
  void check(std::string_view file, char separator) const;

 private:
  struct MarkUse {
    bool is_decimal = false;  ///< Some cell could mean nothing else.
    std::string doubtful_cell;
    std::size_t doubtful_line = 0;
  };

  double read_and_learn(std::string_view cell, std::size_t line);
  double read_with(char mark, std::string_view cell, std::size_t line);
  double read_grouped(std::string_view cell, std::size_t line);

  Complex read_sum(std::string_view text, std::size_t line);
  double read_term(std::string_view term, std::size_t line);

  std::optional<char> decimal_mark_;
  MarkUse point_;
  MarkUse comma_;
  bool has_ungrouped_thousands_ = false;
};

}  // namespace foucault
