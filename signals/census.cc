#include "foucault/signals/census.h"

#include <algorithm>

namespace foucault {

void Census::add(const CaseInfo& info) {
  ++cases;
  ++origins[info.origin];
  if (info.is_test) ++test_cases;
  if (!info.label.empty()) ++labels[info.label];
  if (!info.group.empty()) groups.insert(info.group);
  for (const auto& [key, value] : info.numbers) {
    auto& [lowest, highest] = spans.try_emplace(key, value, value).first->second;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
}

}  // namespace foucault
