#include "foucault/signals/tables/footers.h"

#include <cmath>

namespace foucault {
namespace {

enum class SummaryWord {
  none,
  also_a_name,  ///< Labs call cases so, and mark a scan's peak so.
  clear,
  total
};

/// By the first or the last word, as in "Mean value" and "notch Total".
SummaryWord summary_word_in(std::string_view cell) {
  constexpr std::size_t longest_label = 60;
  if (cell.size() < 2 || cell.size() > longest_label) return SummaryWord::none;
  const std::string text = lower_case(cell.substr(0, cell.find_last_not_of(":.= ") + 1));
  const std::string_view first = std::string_view(text).substr(0, text.find_first_of(" .("));
  const std::string_view last = std::string_view(text).substr(text.rfind(' ') + 1);
  const auto has_one_of = [&](const std::vector<std::string_view>& words) {
    return std::ranges::count(words, first) + std::ranges::count(words, last) > 0;
  };
  static const auto totals = split("total totals subtotal sum summe gesamt somme", ' ');
  static const auto clear =
      split("mean average avg std stdev stddev deviation variance mittelwert moyenne", ' ');
  static const auto names = split("min max minimum maximum median count sd rms", ' ');
  if (std::ranges::count(totals, last) > 0) return SummaryWord::total;
  if (has_one_of(totals) || has_one_of(clear)) return SummaryWord::clear;
  return has_one_of(names) ? SummaryWord::also_a_name : SummaryWord::none;
}

bool ends_in_digit(std::string_view cell) {
  return !cell.empty() && cell.back() >= '0' && cell.back() <= '9';
}

/// Whether the cell shows the value. A spreadsheet sums the numbers before it rounds them.
bool cell_shows(std::string_view cell, double value, double rounded_terms) {
  const double shown = NumberReader().read_complex(cell, 0).real();
  Rounding rounding;
  rounding.add(cell);
  constexpr double most_rounding = 0.01;  // "3" may be 3.000
  return std::abs(shown - value) <=
         std::min(rounding.of(shown) * rounded_terms, most_rounding * std::abs(shown)) +
             1e-9 * std::abs(shown);
}

}  // namespace

bool FooterFinder::is_plainly_data(const Cells& row, const Lines& lines) {
  if (!first_numeric_ || lines.is_near_end()) return false;
  if (std::isnan(row.held(*first_numeric_).real()) && !ends_in_digit(row[*first_numeric_])) return false;
  if (*first_numeric_ == 0) return true;
  if (row[0] != name_ && !ends_in_digit(row[0]) && summary_word_in(row[0]) != SummaryWord::none) return false;
  note_data(row);
  return true;
}

FooterFinder::Row FooterFinder::judge(const Cells& row, const Lines& lines, char separator,
                                      bool follows_empty_row) {
  if (const std::vector<std::size_t> numeric = numeric_columns(); !numeric.empty()) {
    first_numeric_ = numeric.front();
    follows_summary_ = is_labelled_summary(row, lines) ||
                       (lines.is_near_end() && holds_all_sums(row) && !has_data_after(lines, separator));
    if (follows_summary_) return Row::summary;
    if (is_remark(row, lines, follows_empty_row) && !has_data_after(lines, separator)) return Row::footer;
  }
  note_data(row);
  return Row::data;
}

void FooterFinder::note_data(const Cells& row) {
  follows_summary_ = false;
  const bool is_same = row[0] == name_;
  name_has_recurred_ = is_same && !name_.empty();
  if (!is_same) name_ = row[0];
}

std::vector<std::size_t> FooterFinder::numeric_columns() const {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < tallies_.size(); ++i)
    if (tallies_[i].count > 0) columns.push_back(i);
  return columns;
}

bool FooterFinder::is_labelled_summary(const Cells& row, const Lines& lines) const {
  for (std::size_t i = 0; i < std::min(row.size(), tallies_.size()); ++i) {
    const SummaryWord word = summary_word_in(row[i]);
    if (word == SummaryWord::none) continue;
    if (!row.holds_number(numeric_columns().front())) return true;
    if (tallies_[i].count > 0) return false;  // a garbled reading
    Lines ahead = lines;
    auto next = ahead.next();
    while (next && next->find_first_not_of(" \t,;") == std::string_view::npos) next = ahead.next();
    if (row[i] == name_ || contains(next.value_or(""), row[i])) continue;  // a case of several rows
    if (word == SummaryWord::total && !next && i == 0) return true;
    const bool breaks_pattern = follows_summary_ || (word >= SummaryWord::clear && name_has_recurred_);
    if ((i == 0 && breaks_pattern) || holds_statistic(row)) return true;
  }
  return false;
}

/// Whether most of the columns that vary hold their sum or their mean, or all their least or their largest.
bool FooterFinder::holds_statistic(const Cells& row) const {
  std::vector<std::size_t> varying = numeric_columns();
  std::erase_if(varying, [&](std::size_t i) { return tallies_[i].least == tallies_[i].most; });
  const auto at_least = [&](std::size_t needed, auto statistic) {
    const std::size_t count = std::ranges::count_if(
        varying, [&](std::size_t i) { return cell_shows(row[i], statistic(tallies_[i]), 2); });
    return count >= std::max<std::size_t>(needed, 2);
  };
  const std::size_t most = varying.size() / 2 + 1;
  return holds_all_sums(row) || at_least(most, [](const Tally& tally) { return tally.sum; }) ||
         at_least(most, [](const Tally& tally) { return tally.sum / tally.count; }) ||
         at_least(varying.size(), [](const Tally& tally) { return tally.least; }) ||
         at_least(varying.size(), [](const Tally& tally) { return tally.most; });
}

/// This needs no label, in whatever language. Two rows are too few: 1, 2, 3 is as likely to be data.
bool FooterFinder::holds_all_sums(const Cells& row) const {
  std::size_t sums = 0;
  for (const std::size_t i : numeric_columns()) {
    if (!row.holds_number(i)) continue;
    if (tallies_[i].count < 3 || !cell_shows(row[i], tallies_[i].sum, tallies_[i].count)) return false;
    const Tally& tally = tallies_[i];
    sums += tally.sum < tally.least || tally.sum > tally.most ? 1 : 0;  // no reading that could be chance
  }
  return sums >= 2;
}

bool FooterFinder::is_mostly_numbers(const Cells& row) const {
  const std::vector<std::size_t> columns = numeric_columns();
  return 2 * std::ranges::count_if(columns, [&](std::size_t i) { return row.holds_number(i); }) >
         std::ssize(columns);
}

/// A row that is garbled or cut short is none: its reader must refuse it.
bool FooterFinder::is_remark(const Cells& row, const Lines& lines, bool follows_empty_row) const {
  std::size_t first = 0;
  while (row[first].empty()) ++first;
  if (row.holds_number(first) || is_mostly_numbers(row)) return false;
  const std::size_t first_numeric = numeric_columns().front();
  const bool may_be_cut_short =
      first_numeric > 0 && !lines.has_line_end() && (row.written_size() > 1 || name_.starts_with(row[0]));
  return !may_be_cut_short && (follows_empty_row || !row.holds_number(first_numeric));
}

bool FooterFinder::has_data_after(Lines lines, char separator) {
  if (lines.number() < next_data_line_) return true;
  Cells row;
  while (const auto line = lines.next()) {
    row.cut(*line, separator);
    if (!is_mostly_numbers(row) || summary_word_in(row[0]) != SummaryWord::none) continue;
    next_data_line_ = lines.number();
    return true;
  }
  return false;
}

}  // namespace foucault
