#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace foucault {

/// The items with commas between them; of more than a dozen, the first ones and the last.
template <class Item>
std::string listed(const std::vector<Item>& items) {
  constexpr std::size_t most = 12;
  if (items.size() <= most) return fmt::to_string(fmt::join(items, ", "));
  return fmt::format("{}, ... {} ({} in all)", fmt::join(items.begin(), items.begin() + most / 2, ", "),
                     items.back(), items.size());
}

}  // namespace foucault
