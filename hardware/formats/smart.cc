#include "foucault/hardware/formats/formats.h"

namespace foucault {
namespace {

/// A plain table under two title rows, whose "Sweep Number" counts the repeats. Where the computer's locale
/// puts semicolons in the rows, the header keeps its commas or has them turned into points.
void read_smart(Lines lines, ReadingCollector& collector) {
  TableOptions options = collector.table_options();
  options.header_separators += '.';
  LabTable table(std::move(lines), options);
  collector.add_table(table);
}

}  // namespace

ImportFormat smart_format() {
  return {"a Solartron SMaRT export",
          [](const Lines& start) { return contains(start.ahead().substr(0, 1000), "exported smart"); },
          read_smart};
}

}  // namespace foucault
