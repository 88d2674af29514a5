#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "foucault/signals/storage/case_columns.h"
#include "foucault/signals/storage/facts.h"
#include "foucault/support/error.h"

namespace foucault {

/// Reads the facts of one kind of owner from the rows of a signal table.
template <class Owner>
class FactColumnReader {
 public:
  /// The cells of an earlier row. Most rows repeat them, and need not be parsed.
  using Cells = std::vector<std::string>;

  /// Takes its own out of `columns`.
  FactColumnReader(const LabTable& table, std::vector<std::size_t>& columns) {
    for (const Fact<Owner>& fact : facts_of<Owner>()) {
      const auto is_its = [&](std::size_t column) { return table.headings()[column].key == fact.name; };
      const auto found = std::ranges::find_if(columns, is_its);
      if (found == columns.end()) continue;
      const std::size_t column = columns_.emplace_back(&fact, *found).second;
      if (std::erase_if(columns, is_its) > 1) table.fail_at(column, "heads two columns");
    }
  }

  [[nodiscard]] bool is_empty() const { return columns_.empty(); }

  /// False if the row has the cells of `last`, which it then becomes.
  bool has_news(const LabTable& table, Cells& last) const {
    const auto cell_of = [&](const Column& column) { return table.cell(column.second); };
    if (!last.empty() && std::ranges::equal(last, columns_, {}, {}, cell_of)) return false;
    last.resize(columns_.size());
    std::ranges::transform(columns_, last.begin(), cell_of);
    return true;
  }

  void read(LabTable& table, Owner& owner) const {
    for (const auto& [fact, column] : columns_) {
      if (table.cell(column).empty()) continue;
      const FactValue value = fact->is_word ? FactValue(std::string(text_at(table, column)))
                                            : FactValue(table.number_or_missing(column));
      if (is_stated(value) && !fact->set(owner, value))
        table.fail_at(column,
                      fmt::format("is {}; it must be {}", excerpt(table.cell(column)), fact->allowed));
    }
  }

 private:
  using Column = std::pair<const Fact<Owner>*, std::size_t>;
  std::vector<Column> columns_;
};

/// Refuses a row that says other things of `what` than an earlier one did.
template <class Owner>
void require_same_facts(const TextPlace& row, const Owner& now, const Owner& earlier, std::string_view what) {
  const auto shown = [](const FactValue& value) {
    return is_stated(value)
               ? excerpt(std::visit([](const auto& held) { return fmt::to_string(held); }, value))
               : "empty";
  };
  for (const Fact<Owner>& fact : facts_of<Owner>()) {
    const FactValue a = fact.get(now), b = fact.get(earlier);
    if (a != b && (is_stated(a) || is_stated(b)))
      row.fail(fmt::format("'{}' is {}, but {} in an earlier row of {}; what differs needs a name of its own",
                           fact.name, shown(a), shown(b), what));
  }
}

/// Writes the facts of one kind of owner that are always there, or else the others that `layout` states.
template <class Owner>
class FactColumnWriter {
 public:
  FactColumnWriter() = default;
  FactColumnWriter(const Owner& layout, bool are_always_there) {
    std::set<int> sets;
    for (const Fact<Owner>& fact : facts_of<Owner>())
      if (are_always_there ? fact.column_set == 0 : fact.column_set > 0 && is_stated(fact.get(layout)))
        sets.insert(fact.column_set);
    for (const Fact<Owner>& fact : facts_of<Owner>())
      if (sets.contains(fact.column_set))
        written_.push_back(&fact);
      else if (!are_always_there && fact.column_set > 0)
        left_out_.push_back(&fact);
  }

  /// Each with a comma before it, as in `cells`.
  [[nodiscard]] std::string headings() const {
    std::string text;
    for (const Fact<Owner>* fact : written_) text.append(",").append(fact->name);
    return text;
  }

  [[nodiscard]] std::string cells(const Owner& owner) const {
    for (const Fact<Owner>* fact : left_out_)
      if (is_stated(fact->get(owner))) throw Error("the table was begun without the column {}", fact->name);
    std::string text;
    for (const Fact<Owner>* fact : written_) {
      text += ',';
      if (const FactValue value = fact->get(owner); is_stated(value))
        text += fact->is_word ? text_to_cell(std::get<std::string>(value))
                              : fmt::to_string(std::get<double>(value));
    }
    return text;
  }

 private:
  std::vector<const Fact<Owner>*> written_;
  std::vector<const Fact<Owner>*> left_out_;
};

}  // namespace foucault
