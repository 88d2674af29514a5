#include "foucault/signals/storage/layout.h"

#include <algorithm>

#include "foucault/signals/storage/facts.h"

namespace foucault {

void add_columns(CaseInfo& columns, const CaseInfo& info) {
  if (columns.label.empty()) columns.label = info.label;
  if (columns.group.empty()) columns.group = info.group;
  columns.is_test |= info.is_test;
  columns.numbers.insert(info.numbers.begin(), info.numbers.end());
  // The database's own word for its origin holds for all cases, or is "unknown".
  const bool is_first = columns.name.empty();
  const Origin origin =
      is_first || (columns.is_simulated() && info.is_simulated()) || columns.origin == info.origin
          ? info.origin
          : Origin::unknown;
  columns.name = "all";
  add_facts(columns, info);
  columns.origin = origin;
  for (const auto& entry : info.series) add_facts(columns.series[{}], entry.second);
}

CaseInfo columns_of(const Signals& signals) {
  CaseInfo columns;
  for (const CaseInfo& info : signals.cases) add_columns(columns, info);
  return columns;
}

bool holds_pulses(const Signals& header) {
  return header.is_over_time() && std::ranges::all_of(header.channels, [](const ChannelInfo& channel) {
           return channel.parts == ChannelInfo::Parts::real;
         });
}

}  // namespace foucault
