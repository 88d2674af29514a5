#include "foucault/hardware/formats/formats.h"

namespace foucault {
namespace {

/// Each of the analyzer's channels is a table between "BEGIN CH1_DATA" and "END".
void read_e4990a(Lines lines, ReadingCollector& collector) {
  while (const auto line = lines.next()) {
    if (!contains(lower_case(*line), "begin ch")) continue;
    const Lines block = lines;
    std::optional<std::string_view> end;
    do end = lines.next();
    while (end && !contains(lower_case(end->substr(0, 4)), "end"));
    if (!end) block.fail("this block has no END; the file is cut short");
    LabTable table(block.up_to(*end), collector.table_options());
    collector.add_table(table);
  }
}

}  // namespace

ImportFormat keysight_e4990a_format() {
  return {"a Keysight E4990A export",
          [](Lines start) { return contains(start.rest(), "begin ch") && contains(start.rest(), "_data"); },
          read_e4990a};
}

}  // namespace foucault
