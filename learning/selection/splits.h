#pragma once

#include <cstdint>
#include <vector>

#include "foucault/learning/core/learner.h"

namespace foucault::learning {

/// 0, 1, … below `count`.
Indices all_rows(Index count);

/// At most `count` of the rows, in their order.
Indices random_subset(Indices rows, Index count, std::uint64_t seed);

struct Split {
  Indices training;
  Indices held_out;
};

/// The rows that both train on.
Indices common_training_rows(const Split& a, const Split& b);

/// Deals whole groups to `count` folds, each class evenly. With fewer groups there are fewer folds.
std::vector<Split> grouped_folds(const Targets& targets, int count, std::uint64_t seed);

}  // namespace foucault::learning
