#include "foucault/hardware/simulators/faults.h"

#include <algorithm>

#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/numbers.h"
#include "foucault/support/spelling.h"

namespace foucault {

FaultPlan::FaultPlan(const std::vector<std::string>& entries) {
  const std::vector<std::string> names{"split", "late",    "silence",  "cut",
                                       "drop",  "invalid", "overload", "negative-overload",
                                       "alarm", "reset",   "stall"};
  for (const std::string& entry : entries) {
    const std::vector<std::string_view> parts = split(entry, '@');
    const auto name = std::ranges::find(names, parts[0]);
    if (name == names.end())
      throw InputError("there is no fault {}{}", excerpt(parts[0]), suggestion(parts[0], names));
    const std::vector<std::string_view> counts = split(parts.back(), '-');
    const auto first = parts.size() == 1 ? 1 : parse_number(counts.front());
    const auto last = parts.size() == 1 ? infinity : parse_number(counts.back());
    if (!first || !last) throw InputError("the fault {} must read KIND, KIND@N or KIND@N-M", excerpt(entry));
    entries_.push_back({static_cast<Fault>(name - names.begin()), *first, *last});
  }
}

bool FaultPlan::strikes(Fault fault, std::size_t count) const {
  return std::ranges::any_of(entries_, [&](const Entry& entry) {
    return entry.fault == fault && count >= entry.first && count <= entry.last;
  });
}

}  // namespace foucault
