#include "foucault/fem/nonlinear/system/pattern.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <numeric>

namespace foucault::nonlinear {

Pattern::Pattern(int size, const std::vector<std::span<const int>>& groups)
    : column_starts(size + 1), row_starts{0} {
  // Eliminating a group's first unknown couples all the others, so only its links to them count.
  std::vector<boost::container::small_vector<int, 8>> firsts(size);
  for (const std::span<const int> group : groups) {
    const int first = std::ranges::min(group);
    for (const int unknown : group)
      if (unknown < size) firsts[unknown].push_back(first);
  }
  // A row's entries are the paths from those up the elimination tree.
  std::vector<int> parents(size, -1);
  std::vector<int> seen_by(size, -1);
  links.reserve(24 * static_cast<std::size_t>(size));
  for (int row = 0; row < size; ++row) {
    seen_by[row] = row;
    ++column_starts[row + 1];
    for (const int first : firsts[row]) {
      for (int column = first; seen_by[column] != row; column = parents[column]) {
        if (parents[column] < 0) parents[column] = row;
        seen_by[column] = row;
        links.push_back({column, column_starts[column + 1]++});
      }
    }
    row_starts.push_back(static_cast<int>(links.size()));
  }
  std::partial_sum(column_starts.begin(), column_starts.end(), column_starts.begin());
  rows.resize(entries());
  for (int row = 0; row < size; ++row) {
    rows[column_starts[row]] = row;
    for (int i = row_starts[row]; i < row_starts[row + 1]; ++i)
      rows[links[i].entry += column_starts[links[i].column]] = row;
  }
  // A column's rows are among its parent's, so they are the same if they are as many.
  const auto below = [&](const Link& link) { return column_starts[link.column + 1] - link.entry; };
  for (int row = 0; row < size; ++row)
    for (int i = row_starts[row + 1] - 2; i >= row_starts[row]; --i)
      if (parents[links[i].column] == links[i + 1].column && below(links[i]) == below(links[i + 1]))
        links[i].run = std::min(links[i + 1].run + 1, longest_run);
}

void Pattern::find_entries(std::span<const int> group, std::vector<int>& places) const {
  const int count = static_cast<int>(group.size());
  boost::container::small_vector<int, 32> rising(count);
  std::iota(rising.begin(), rising.end(), 0);
  std::ranges::sort(rising, {}, [&](int i) { return group[i]; });
  places.assign(count * (count + 1) / 2, entries());
  for (int first = 0; first < count && group[rising[first]] < size(); ++first) {
    int entry = column_starts[group[rising[first]]];
    for (int second = first; second < count && group[rising[second]] < size(); ++second) {
      while (rows[entry] != group[rising[second]]) ++entry;
      const auto [j, i] = std::minmax(rising[first], rising[second]);
      places[i * (i + 1) / 2 + j] = entry;
    }
  }
}

}  // namespace foucault::nonlinear
