#include "foucault/hardware/formats/formats.h"

namespace foucault {
namespace {

/// Each of the analyzer's channels is a table between "BEGIN CH1_DATA" and "END".
void read_e4990a(Lines lines, ReadingCollector& collector) {
  while (const auto line = lines.next()) {
    if (!contains(lower_case(*line), "begin ch")) continue;
    Lines block =
        lines.take_until([](std::string_view row) { return contains(lower_case(row.substr(0, 4)), "end"); });
    if (!lines.next()) block.fail("this block has no END; the file is cut short");
    LabTable table(std::move(block), collector.table_options());
    collector.add_table(table);
  }
}

}  // namespace

ImportFormat keysight_e4990a_format() {
  return {"a Keysight E4990A export",
          [](const Lines& start) {
            return contains(start.ahead(), "begin ch") && contains(start.ahead(), "_data");
          },
          read_e4990a};
}

}  // namespace foucault
