#include "foucault/hardware/formats/channel_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

namespace foucault {
namespace {

template <class Test>
std::vector<ValueColumn> columns_that(const std::vector<ValueColumn>& columns, Test test) {
  std::vector<ValueColumn> chosen;
  std::ranges::copy_if(columns, std::back_inserter(chosen), test);
  return chosen;
}

/// The "ch" of "ch1", "ch_2" and "ch_b".
std::string prefix_stem(std::string prefix) {
  if (prefix.size() > 2 && prefix[prefix.size() - 2] == '_') prefix.pop_back();
  return prefix.substr(0, prefix.find_last_not_of("_0123456789") + 1);
}

class ChannelSearch {
 public:
  ChannelSearch(const TableColumns& table, const TableSample& sample,
                const std::vector<double>& frequencies_hz)
      : table_(table), sample_(sample), frequencies_hz_(frequencies_hz) {
    for (std::size_t i = 0; i < table.size(); ++i)
      if (const auto& role = table[i].role; role && role->is_value())
        values_.push_back({i, *role, table.quoted(i)});
    constexpr std::size_t most_value_columns = 2048;
    if (values_.size() > most_value_columns)
      table.header().fail("the table is over the limit of 2048 columns of readings");
  }

  std::vector<FoundChannel> find() {
    if (auto channels = find_by(choose_formula); !channels.empty()) return channels;
    for (const ValueColumn& column : values_)
      if (!column.role.meanings.is_vague && column.role.prefix.empty()) table_.require_unit(column.index);
    if (holds_reactance_alone())
      if (auto channels = find_by(choose_reactance_alone); !channels.empty()) return channels;
    refuse();
  }

 private:
  using Chooser = std::optional<FormulaChoice> (*)(const std::vector<ValueColumn>&, const Evidence&);

  [[nodiscard]] std::vector<ValueColumn> with_prefix(const std::string& prefix) const {
    return columns_that(values_, [&](const ValueColumn& column) { return column.role.prefix == prefix; });
  }

  std::vector<FoundChannel> find_by(Chooser choose) {
    if (auto plain = find_among(with_prefix(""), choose); !plain.empty()) return plain;
    std::vector<std::string> prefixes;
    for (const ValueColumn& column : values_)
      if (!column.role.prefix.empty() && std::ranges::count(prefixes, column.role.prefix) == 0)
        prefixes.push_back(column.role.prefix);
    std::vector<FoundChannel> found;
    std::vector<std::string> owners;
    for (const std::string& prefix : prefixes) {
      for (FoundChannel& channel : find_among(with_prefix(prefix), choose))
        found.push_back(std::move(channel));
      owners.resize(found.size(), prefix);
    }
    const auto are_numbered = [](const std::vector<std::string>& names) {
      return std::ranges::all_of(
          names, [&](const std::string& name) { return prefix_stem(name) == prefix_stem(names[0]); });
    };
    // An old lock-in has X on its first display and Y on its second.
    if (found.empty() && prefixes.size() > 1 && are_numbered(prefixes))
      return find_among(
          columns_that(values_, [](const ValueColumn& column) { return !column.role.prefix.empty(); }),
          choose);
    if (found.empty() || owners.front() == owners.back()) return found;
    if (!are_numbered(owners))
      table_.ask_for_names(fmt::format("there are readings under both {} and {}", excerpt(owners.front()),
                                       excerpt(owners.back())));
    for (std::size_t i = 0; i < found.size(); ++i) found[i].source.coil = owners[i];
    return found;
  }

  std::vector<FoundChannel> find_among(const std::vector<ValueColumn>& columns, Chooser choose) {
    std::vector<FoundChannel> found;
    std::vector<ColumnRole::Source> sources;
    std::optional<std::string> lone_heading;
    for (const ValueColumn& first : columns) {
      const ColumnRole::Source& source = first.role.source;
      if (table_[first.index].heading.frequency_hz && !(source.frequency_hz > 0))
        table_.ask_for_names(fmt::format("the frequency in {} is unclear", first.heading));
      if (std::ranges::count(sources, source) > 0) continue;
      sources.push_back(source);
      const auto own =
          columns_that(columns, [&](const ValueColumn& column) { return column.role.source == source; });
      Evidence evidence{sample_};
      for (const double hz : frequencies_hz_)
        evidence.omegas.push_back(angular_frequency(source.frequency_hz > 0 ? source.frequency_hz : hz));
      FoundChannel channel{source, choose_for(wholes(own), evidence, choose),
                           choose_for(changes(own), evidence, choose)};
      if (channel.whole || channel.change)
        found.push_back(std::move(channel));
      else if (source.frequency_hz > 0)
        lone_heading = first.heading;
    }
    if (lone_heading && !found.empty())
      table_.ask_for_names(fmt::format("{} has no partner at its frequency", *lone_heading));
    return found;
  }

  static std::vector<ValueColumn> wholes(const std::vector<ValueColumn>& columns) {
    return columns_that(columns, [](const ValueColumn& column) { return !column.role.is_change; });
  }

  /// Changes of magnitude and phase, or of a parallel circuit, do not add up to a change of impedance.
  static std::vector<ValueColumn> changes(const std::vector<ValueColumn>& columns) {
    std::vector<ValueColumn> linear = columns_that(columns, [](const ValueColumn& column) {
      const ColumnRole& role = column.role;
      return role.is_change && (role.measures(Measure::phasor) || role.measures(Measure::real) ||
                                role.measures(Measure::imaginary) || role.measures(Measure::inductance));
    });
    if (std::ranges::any_of(linear,
                            [](const ValueColumn& column) { return column.role.meanings.shows_lock_in; }))
      std::erase_if(linear, [](const ValueColumn& column) {
        return column.role.meanings.on_lock_in == Measure::magnitude;
      });
    for (ValueColumn& column : linear) column.role.meanings.in_parallel = column.role.meanings.usual;
    return linear;
  }

  /// A pair that the user has named is taken at their word.
  [[nodiscard]] std::optional<FormulaChoice> choose_for(const std::vector<ValueColumn>& columns,
                                                        const Evidence& evidence, Chooser choose) const {
    const auto typed =
        columns_that(columns, [&](const ValueColumn& column) { return table_[column.index].is_typed; });
    refuse_twins(typed);
    if (auto choice = choose(typed, evidence)) {
      if (typed.size() <= 2) choice->doubts.clear();
      return choice;
    }
    refuse_twins(columns);
    return choose(columns, evidence);
  }

  void refuse_twins(const std::vector<ValueColumn>& columns) const {
    for (const ValueColumn& column : columns) {
      const auto first = std::ranges::find_if(columns, [&](const ValueColumn& other) {
        return table_[other.index].heading.key == table_[column.index].heading.key;
      });
      if (first->index != column.index && column.role.unit) table_.refuse_twins(first->index, column.index);
    }
  }

  /// Not so if some column in ohms may be the resistance under a name that is not known.
  [[nodiscard]] bool holds_reactance_alone() const {
    for (std::size_t i = 0; i < table_.size(); ++i) {
      const auto& [heading, role, is_complex, is_typed] = table_[i];
      const auto unit = parse_unit(heading.unit);
      if (role && role->is_value()
              ? !role->meanings.is_vague && !role->is_reactive()
              : unit && unit->dimension == Unit::Dimension::resistance && !contains(heading.name, "dc"))
        return false;
    }
    return true;
  }

  [[noreturn]] void refuse() const {
    std::set<Unit::Dimension> kinds;
    for (const ValueColumn& column : values_) {
      if (!column.role.meanings.is_vague) table_.require_unit(column.index);
      if (column.role.unit &&
          (column.role.measures(Measure::real) || column.role.measures(Measure::imaginary)))
        kinds.insert(column.role.unit->dimension);
    }
    if (kinds.size() > 1) table_.ask_for_names("the two parts of a reading have units of different kinds");
    const bool may_be_tank = values_.empty() && table_.find(ColumnRole::Kind::frequency);
    table_.ask_for_names(
        fmt::format("there is no pair of columns such as R and X, |Z| and phase, L and R, or the changes of "
                    "R and of X or L{}",
                    may_be_tank ? " (an LC tank's frequency alone needs --tank-capacitance-pf)" : ""));
  }

  const TableColumns& table_;
  const TableSample& sample_;
  const std::vector<double>& frequencies_hz_;
  std::vector<ValueColumn> values_;
};

}  // namespace

std::vector<FoundChannel> find_channels(const TableColumns& columns, const TableSample& sample,
                                        const std::vector<double>& frequencies_hz) {
  return ChannelSearch(columns, sample, frequencies_hz).find();
}

}  // namespace foucault
