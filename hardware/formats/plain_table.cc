#include "foucault/hardware/formats/formats.h"

namespace foucault {

/// Any table whose headings say what the columns hold. It is tried last.
ImportFormat plain_table_format() {
  return {"a plain table", [](const Lines&) { return true; },
          [](Lines lines, ReadingCollector& collector) {
            LabTable table(std::move(lines), collector.table_options());
            collector.add_table(table);
          }};
}

}  // namespace foucault
