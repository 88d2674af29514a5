#include "foucault/support/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace foucault {
namespace {

/// Damerau and Levenshtein's distance, ignoring case: two letters swapped are one slip.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(from[i - 1])) ==
           std::tolower(static_cast<unsigned char>(to[j - 1]));
  };
  std::vector<std::size_t> row(to.size() + 1), above = row, two_above = row;
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j < row.size(); ++j) {
      row[j] = std::min({above[j - 1] + (same(i, j) ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
  if (known.empty()) return "";
  // A name without its unit, or with another, is as near as one slip of the finger.
  const std::string stem = std::string(typed.substr(0, typed.rfind('_'))) + '_';
  const auto distance = [&](const std::string& name) {
    const std::size_t edits = edit_distance(typed, name);
    if (name.starts_with(std::string(typed) + '_')) return std::min<std::size_t>(edits, 1);
    return name.starts_with(stem) ? std::min<std::size_t>(edits, 2) : edits;
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<std::size_t>(2, typed.size() / 2))
    return fmt::format("; did you mean '{}'?", nearest);
  constexpr std::size_t most_listed = 24;
  const auto end = known.begin() + std::min(known.size(), most_listed);
  return fmt::format("; the choices are {}{}", fmt::join(known.begin(), end, ", "),
                     end == known.end() ? "" : ", ...");
}

}  // namespace foucault
