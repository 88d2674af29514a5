#include "foucault/signals/write.h"
#include "foucault/hardware/originals.h"
#include "foucault/jobs/jobs.h"
#include "foucault/signals/storage/block_writer.h"
#include "foucault/support/stop.h"

namespace foucault::jobs {

void write(const Request& request) {
  const std::string output = request.required("output");
  const std::string& input = request.operands.at(0);
  output_format(output);
  protect_original(output, Product::signals, request.has("force"),
                   request.held.contains(input) ? std::vector<std::filesystem::path>()
                                                : std::vector<std::filesystem::path>{input});
  const std::unique_ptr<DatabaseReader> reader = request.database(input);
  if (!reader) return write_signals(output, request.signals(input));
  const std::size_t count = reader->case_count();
  const std::size_t step = cases_per_block(reader->header());
  CaseInfo columns;
  for (std::size_t first = 0; first < count; first += step)
    for (const CaseInfo& info : reader->read_cases(first, std::min(step, count - first)))
      add_columns(columns, info);
  BlockWriter writer(output, reader->header(), columns, count);
  for (std::size_t first = 0; first < count; first += step) {
    stop_if_asked();
    writer.append(reader->read(first, std::min(step, count - first)));
  }
  writer.commit();
}

}  // namespace foucault::jobs
