#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "foucault/signals/signals.h"

// The facts that a signal table keeps as columns and a database as variables, under the same names. A new one
// is one line in facts.cc, and one in docs/reference/signal-table.md.
namespace foucault {

/// Of both formats.
inline constexpr int signals_format_version = 2;

/// NaN or an empty word where the fact is not stated.
using FactValue = std::variant<double, std::string>;

bool is_stated(const FactValue& value);

/// Something that is known of a case, a channel or a series: the `Owner`.
template <class Owner>
struct Fact {
  std::string_view name;
  std::function<FactValue(const Owner&)> get;
  /// Takes a stated value, after those of the facts before it. False if it is not one that is `allowed`.
  std::function<bool(Owner&, const FactValue&)> set;
  std::string allowed;  ///< For messages, such as "air or baseline".
  bool is_word = false;
  /// A table has the columns of one set together or not at all, and always those of set 0. So tables mostly
  /// have the same columns, and one can be pasted below another.
  int column_set = 0;
};

/// The `column_set` of a fact that is too long to stand in every row. A table is still read with it.
inline constexpr int only_in_databases = -1;

/// For CaseInfo, ChannelInfo and SeriesInfo. A case's name, label, group, role and numbers are not among
/// them.
template <class Owner>
const std::vector<Fact<Owner>>& facts_of();

template <>
const std::vector<Fact<CaseInfo>>& facts_of();
template <>
const std::vector<Fact<ChannelInfo>>& facts_of();
template <>
const std::vector<Fact<SeriesInfo>>& facts_of();

/// Gives `held` the facts that only `more` states.
template <class Owner>
void add_facts(Owner& held, const Owner& more) {
  for (const Fact<Owner>& fact : facts_of<Owner>())
    if (const FactValue value = fact.get(more); is_stated(value) && !is_stated(fact.get(held)))
      fact.set(held, value);
}

/// Whether a table's column of this name is the format's own, and so cannot be one of a case's numbers.
bool is_fact_name(std::string_view name);

}  // namespace foucault
