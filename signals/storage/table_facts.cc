#include "foucault/signals/storage/table_facts.h"

#include <algorithm>

#include "foucault/signals/storage/csv.h"
#include "foucault/signals/storage/version_1.h"

namespace foucault {
namespace {

std::vector<std::string> steps_in(std::string_view cell) {
  std::vector<std::string> steps;
  while (!cell.empty()) {
    steps.emplace_back(cell.substr(0, cell.find(history_separator)));
    cell.remove_prefix(std::min(cell.size(), steps.back().size() + history_separator.size()));
  }
  return steps;
}

}  // namespace

Origin origin_in_row(std::string_view word, std::string_view history) {
  CaseInfo info;
  std::ranges::find(facts_of<CaseInfo>(), "origin", &Fact<CaseInfo>::name)->set(info, std::string(word));
  Signals header{.history = steps_in(history)};
  Version1Migration(header, info.origin).migrate(info);
  return info.origin;
}

void TableFacts::start_table(const LabTable& table, std::vector<std::size_t>* columns, bool is_pulse) {
  std::vector<std::size_t> none;
  case_columns_.emplace(table, columns != nullptr ? *columns : none);
  channel_columns_.emplace(table, columns != nullptr ? *columns : none);
  series_columns_.emplace(table, columns != nullptr ? *columns : none);
  is_pulse_ = is_pulse;
  case_cells_.clear();
  channel_rows_.clear();
  // A table that is joined on does not share the history of the one above it.
  if (!cases_.empty()) accounts_.emplace_back();
  has_account_ = false;
}

TableFacts::ChannelRow& TableFacts::row_of(std::string_view channel) {
  for (const std::size_t guess : {last_channel_ + 1, std::size_t{0}, last_channel_})
    if (guess < channel_rows_.size() && channel_rows_[guess].name == channel)
      return channel_rows_[last_channel_ = guess];
  last_channel_ = std::ranges::find(channel_rows_, channel, &ChannelRow::name) - channel_rows_.begin();
  if (last_channel_ == channel_rows_.size()) {
    ChannelInfo& info = builder_.channel(channel);
    if (is_pulse_) info.parts = ChannelInfo::Parts::real;
    channel_rows_.push_back({.name = std::string(channel), .parts = info.parts});
  }
  return channel_rows_[last_channel_];
}

ChannelInfo::Parts TableFacts::read_row(LabTable& table, const SignalBuilder::Reading& reading,
                                        bool states_facts) {
  if (reading.case_index == cases_.size()) cases_.push_back({.account = accounts_.size() - 1});
  ChannelRow& row = row_of(reading.channel);
  if (!states_facts) return row.parts;
  if (std::exchange(last_case_, reading.case_index) != reading.case_index) case_cells_.clear();
  if (case_columns_.value().has_news(table, case_cells_)) read_case(table, reading.case_index);
  if (channel_columns_.value().has_news(table, row.channel_cells)) read_channel(table, row);
  if (!series_columns_.value().is_empty()) read_series(table, reading, row);
  return row.parts;
}

void TableFacts::read_case(LabTable& table, std::size_t case_index) {
  CaseInfo& held = builder_.info(case_index);
  if (!std::exchange(cases_[case_index].states_facts, true)) return case_columns_.value().read(table, held);
  CaseInfo stated;
  case_columns_.value().read(table, stated);
  require_same_facts(table.lines().place(), stated, held, "case " + excerpt(held.name));
}

void TableFacts::read_channel(LabTable& table, ChannelRow& row) {
  // A user who states some facts need not repeat what the channel's name says.
  ChannelInfo stated = channel_called(builder_.channel(row.name).name);
  if (is_pulse_) stated.parts = ChannelInfo::Parts::real;
  channel_columns_.value().read(table, stated);
  if (is_pulse_ && stated.parts != ChannelInfo::Parts::real)
    table.lines().fail("a pulse has only a real part");
  ChannelInfo& held = stated_channels_.try_emplace(stated.name, stated).first->second;
  complete_each_other(held, stated);
  require_same_facts(table.lines().place(), stated, held, "channel " + excerpt(held.name));
  row.parts = held.parts;
}

void TableFacts::read_series(LabTable& table, const SignalBuilder::Reading& reading, ChannelRow& row) {
  const std::pair series{reading.case_index, reading.frequency_hz};
  if (std::exchange(row.series, series) != series) row.series_cells.clear();
  if (!series_columns_.value().has_news(table, row.series_cells)) return;
  SeriesInfo stated;
  series_columns_.value().read(table, stated);
  if (stated == SeriesInfo()) return;
  CaseInfo& info = builder_.info(reading.case_index);
  const auto [held, is_new] =
      info.series.try_emplace({builder_.channel(row.name).name, reading.frequency_hz}, stated);
  if (!is_new && held->second != stated)
    require_same_facts(table.lines().place(), stated, held->second,
                       "case " + excerpt(info.name) + " at this frequency");
}

void TableFacts::read_history(std::size_t case_index, std::string_view history, std::string_view origin,
                              bool states_facts) {
  if (!history.empty() && history != last_history_) add_steps(history_, steps_in(last_history_ = history));
  if (states_facts || (history.empty() && origin.empty())) return;
  const Origin stated = origin_in_row(origin, "");
  if (has_account_ && history.empty() && stated == accounts_.back().origin) return;
  // Rows above the first account share it, as when the table has been sorted; rows below share the last one.
  if (std::exchange(has_account_, true) &&
      (stated != accounts_.back().origin || steps_in(history) != accounts_.back().history))
    accounts_.emplace_back();
  accounts_.back() = {steps_in(history), stated};
  cases_[case_index].account = accounts_.size() - 1;
}

void TableFacts::migrate(Signals& signals) const {
  std::vector<std::vector<std::size_t>> cases_of(accounts_.size());
  for (std::size_t c = 0; c < cases_.size(); ++c)
    if (!cases_[c].states_facts) cases_of[cases_[c].account].push_back(c);
  const Signals unmigrated = select_cases(signals, {});
  for (std::size_t account = 0; account < accounts_.size(); ++account) {
    if (cases_of[account].empty()) continue;
    Signals header = unmigrated;
    header.history = accounts_[account].history;
    const Version1Migration migration(header, accounts_[account].origin);
    for (std::size_t channel = 0; channel < header.channels.size(); ++channel)
      if (!signals.channels[channel].is_derived()) signals.channels[channel] = header.channels[channel];
    for (const std::size_t c : cases_of[account]) migration.migrate(signals, c);
  }
}

void TableFacts::finish(Signals& signals) const {
  migrate(signals);
  for (ChannelInfo& channel : signals.channels)
    if (const auto stated = stated_channels_.find(channel.name); stated != stated_channels_.end())
      channel = stated->second;
  signals.history = history_;
}

}  // namespace foucault
