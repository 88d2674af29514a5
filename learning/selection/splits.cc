#include "foucault/learning/selection/splits.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "foucault/support/random.h"

namespace foucault::learning {

Indices all_rows(Index count) {
  Indices rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

Indices random_subset(Indices rows, Index count, std::uint64_t seed) {
  if (std::ssize(rows) <= count) return rows;
  Random(seed).shuffle(rows);
  rows.resize(count);
  std::sort(rows.begin(), rows.end());
  return rows;
}

Indices common_training_rows(const Split& a, const Split& b) {
  Indices rows;
  std::set_intersection(a.training.begin(), a.training.end(), b.training.begin(), b.training.end(),
                        std::back_inserter(rows));
  return rows;
}

std::vector<Split> grouped_folds(const Targets& targets, int count, std::uint64_t seed) {
  const auto group_of = [&](Index row) { return targets.groups.empty() ? row : targets.groups[row]; };
  std::map<Index, int> fold_of_group;
  Indices first_rows;
  for (Index row = 0; row < targets.rows(); ++row)
    if (fold_of_group.emplace(group_of(row), 0).second) first_rows.push_back(row);
  Random(seed).shuffle(first_rows);
  if (targets.are_classes())
    std::stable_sort(first_rows.begin(), first_rows.end(),
                     [&](Index a, Index b) { return targets.classes[a] < targets.classes[b]; });
  count = std::min<Index>(count, std::ssize(first_rows));
  for (Index i = 0; i < std::ssize(first_rows); ++i) fold_of_group[group_of(first_rows[i])] = i % count;

  std::vector<Split> folds(count);
  for (Index row = 0; row < targets.rows(); ++row) {
    const int own_fold = fold_of_group[group_of(row)];
    for (int fold = 0; fold < count; ++fold)
      (fold == own_fold ? folds[fold].held_out : folds[fold].training).push_back(row);
  }
  return folds;
}

}  // namespace foucault::learning
