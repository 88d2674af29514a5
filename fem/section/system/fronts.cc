#include "foucault/fem/section/system/fronts.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace foucault::section {
namespace {

/// A set of unknowns as bits. They come in runs, so only a few words need sorting.
class UnknownSet {
 public:
  explicit UnknownSet(int count) : words_(count / 64 + 1) {}

  void add(std::span<const int> unknowns) {
    for (auto next = unknowns.begin(); next != unknowns.end();) {
      const unsigned word = *next >> 6;
      std::uint64_t bits = 0;
      for (; next != unknowns.end() && *next >> 6 == static_cast<int>(word); ++next)
        bits |= std::uint64_t{1} << (*next & 63);
      if (words_[word] == 0) used_.push_back(word);
      words_[word] |= bits;
    }
  }

  /// Appends its members in ascending order, and is then empty.
  void move_to(std::vector<int>& list) {
    std::ranges::sort(used_);
    for (const unsigned word : used_)
      for (std::uint64_t bits = std::exchange(words_[word], 0); bits != 0; bits &= bits - 1)
        list.push_back(64 * word + std::countr_zero(bits));
    used_.clear();
  }

 private:
  std::vector<std::uint64_t> words_;
  std::vector<unsigned> used_;
};

}  // namespace

Fronts::Fronts(const SymmetricMatrix& matrix) : front_of_(matrix.size(), none) {
  const int blocks = static_cast<int>(matrix.blocks.size());
  const int stages = matrix.stages.empty() ? 0 : matrix.stages.back() + 1;
  // Each part waits for the stage of its first unknown.
  std::vector<int> waiting(stages, none);
  next_parts_.resize(blocks + stages, none);
  const auto wait = [&](int part, int unknown) {
    next_parts_[part] = std::exchange(waiting[matrix.stages[unknown]], part);
  };
  for (int block = 0; block < blocks; ++block) wait(block, matrix.unknowns_of(matrix.blocks[block]).front());

  UnknownSet members(matrix.size());
  for (int stage = 0; stage < stages; ++stage) {
    if (waiting[stage] == none) continue;
    const int number = static_cast<int>(fronts_.size());
    Front front{.first_unknown = unknowns_.size(), .first_part = waiting[stage]};
    for (int part = front.first_part; part != none; part = next_parts_[part]) {
      if (part < blocks) {
        const std::span<const int> own = matrix.unknowns_of(matrix.blocks[part]);
        if (part == front.first_part && next_parts_[part] == none)  // a cell's interior, as most fronts are
          unknowns_.insert(unknowns_.end(), own.begin(), own.end());
        else
          members.add(own);
      } else {
        Front& child = fronts_[part - blocks];
        child.parent = number;
        members.add(unknowns(child).subspan(child.pivots));
      }
    }
    members.move_to(unknowns_);
    front.size = static_cast<int>(unknowns_.size() - front.first_unknown);
    // A following stage that has no parts of its own would only copy this front, so it is done here too.
    while (stage + 1 < stages && waiting[stage + 1] == none) ++stage;
    for (const int unknown : unknowns(front)) {
      if (matrix.stages[unknown] > stage) {
        wait(blocks + number, unknown);
        break;
      }
      front_of_[unknown] = number;
      ++front.pivots;
    }
    fronts_.push_back(front);
  }
}

}  // namespace foucault::section
