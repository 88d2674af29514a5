#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "foucault/signals/tables/cells.h"
#include "foucault/signals/tables/lines.h"
#include "foucault/support/numbers.h"

namespace foucault {

/// Tells a table's data from the rows that sum it up and from the text under it. A word alone does not
/// decide, as a case may be called "max": it goes by the numbers that were read so far.
class FooterFinder {
 public:
  enum class Row { data, summary, footer };

  explicit FooterFinder(std::size_t width = 0) : tallies_(width) {}

  void tally(std::size_t column, double value) {
    Tally& tally = tallies_[column];
    ++tally.count;
    tally.sum += value;
    tally.least = std::min(tally.least, value);
    tally.most = std::max(tally.most, value);
  }

  /// A quick test that nearly every row of a large table passes. The others need `judge`.
  bool is_plainly_data(const Cells& row, const Lines& lines);
  /// `lines` stands on the row. A footer runs to the end of them.
  Row judge(const Cells& row, const Lines& lines, char separator, bool follows_empty_row);

 private:
  struct Tally {
    double count = 0;
    double sum = 0;
    double least = infinity;
    double most = -infinity;
  };

  void note_data(const Cells& row);
  [[nodiscard]] std::vector<std::size_t> numeric_columns() const;
  [[nodiscard]] bool is_labelled_summary(const Cells& row, const Lines& lines) const;
  [[nodiscard]] bool holds_statistic(const Cells& row) const;
  [[nodiscard]] bool holds_all_sums(const Cells& row) const;
  [[nodiscard]] bool is_remark(const Cells& row, const Lines& lines, bool follows_empty_row) const;
  [[nodiscard]] bool is_mostly_numbers(const Cells& row) const;
  bool has_data_after(Lines lines, char separator);

  std::vector<Tally> tallies_;
  std::optional<std::size_t> first_numeric_;
  std::string name_;  ///< The first cell of the last row of data.
  bool name_has_recurred_ = false;
  bool follows_summary_ = false;
  std::size_t next_data_line_ = 0;
};

}  // namespace foucault
