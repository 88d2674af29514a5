#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

#include "foucault/signals/signals.h"

namespace foucault {

/// One of `count` runs of consecutive cases, numbered from 1.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;

  /// Its first case, and one past its last.
  [[nodiscard]] std::pair<std::size_t, std::size_t> bounds(std::size_t case_count) const {
    return {case_count * (number - 1) / count, case_count * number / count};
  }
};

/// From "i/n". Shard 0 is shard n, so that job arrays may count from 0 or from 1.
Shard parse_shard(std::string_view text);

/// Records among a case's numbers, which both file formats keep, its place in the whole and which whole.
void mark_as_shard(CaseInfo& info, std::size_t index, std::size_t case_count, std::uint64_t fingerprint);

struct MergeSummary {
  std::size_t cases = 0;
  std::size_t missing = 0;
};

/// Joins shards, given in any order, into the file that one run would have written. Shards of different
/// scenarios, cases given twice and, unless allowed, missing cases are InputErrors.
MergeSummary merge_shards(const std::vector<std::filesystem::path>& files,
                          const std::filesystem::path& output, bool allow_missing = false);

}  // namespace foucault
