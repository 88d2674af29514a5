#include "foucault/signals/storage/block_writer.h"

#include <algorithm>

#include "foucault/signals/write.h"

namespace foucault {

BlockWriter::BlockWriter(const std::filesystem::path& file, Signals header, const CaseInfo& columns,
                         std::size_t case_count) {
  header.cases = {columns};
  if (output_format(file) == SignalFormat::csv) {
    table_.emplace(file, header);
    return;
  }
  std::vector<std::string> keys;
  for (const auto& number : columns.numbers) keys.push_back(number.first);
  database_.emplace(file, header, case_count, std::move(keys));
}

void add_columns(CaseInfo& columns, const CaseInfo& info) {
  if (columns.label.empty()) columns.label = info.label;
  if (columns.group.empty()) columns.group = info.group;
  columns.origin = info.origin;
  columns.is_test |= info.is_test;
  columns.numbers.insert(info.numbers.begin(), info.numbers.end());
}

std::size_t cases_per_block(const Signals& header) {
  return std::clamp<std::size_t>(100'000 / (header.values_per_case() + 1), 1, 2000);
}

}  // namespace foucault
