#pragma once

#include <span>
#include <vector>

namespace foucault::nonlinear {

/// Where the factor L of a symmetric matrix has entries, by columns. Matrices are assembled in the same
/// places.
struct Pattern {
  /// An entry left of the diagonal, as its row sees it.
  struct Link {
    int column;
    int entry;
    int run = 1;  ///< So many links from this one on have the same rows below them, up to `longest_run`.
  };

  static constexpr int longest_run = 4;

  std::vector<int> column_starts;
  std::vector<int> rows;  ///< Rising, from the diagonal.
  std::vector<int> row_starts;
  std::vector<Link> links;

  /// Each group's unknowns are all coupled. Those of `size` or more are held, and left out.
  Pattern(int size, const std::vector<std::span<const int>>& groups);

  [[nodiscard]] int size() const { return static_cast<int>(column_starts.size()) - 1; }
  /// Also the place where entries of held unknowns are dumped.
  [[nodiscard]] int entries() const { return column_starts.back(); }
  /// The place of each pair (i, j ≤ i) of a group, row by row.
  void find_entries(std::span<const int> group, std::vector<int>& places) const;
};

}  // namespace foucault::nonlinear
