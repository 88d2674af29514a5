#include "foucault/signals/storage/block_writer.h"

#include <algorithm>

#include "foucault/signals/write.h"

namespace foucault {

BlockWriter::BlockWriter(const std::filesystem::path& file, const Signals& header, const CaseInfo& columns,
                         std::size_t case_count) {
  if (output_format(file) == SignalFormat::csv)
    table_.emplace(file, header, columns);
  else
    database_.emplace(file, header, columns, case_count);
}

std::size_t cases_per_block(const Signals& header) {
  return std::clamp<std::size_t>(100'000 / (header.values_per_case() + 1), 1, 2000);
}

}  // namespace foucault
