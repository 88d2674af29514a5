#include "foucault/hardware/formats/formats.h"

namespace foucault {
namespace {

/// Z60W, ZPlotW and ZPLOT2 have the same columns, under a line of names that ZPLOT2 follows with "End
/// Comments". The count of points in the header is that of the planned sweep, and is ignored.
void read_zplot(Lines lines, ReadingCollector& collector) {
  TableOptions options = collector.table_options();
  while (options.headings.empty()) {
    const auto line = lines.next();
    if (!line) lines.fail("the line of column names, with Freq(Hz), Z'(a) and Z''(b), is missing");
    if (contains(*line, "Freq") && contains(*line, "Z''(b)"))
      options.headings = parse_headings(replaced(replaced(std::string(*line), "\"", ""), "\t", " "), ' ');
  }
  for (Heading& heading : options.headings)
    if (heading.name == "z'" || heading.name == "z''") heading.unit = "ohm";
  if (contains(lines.peek().value_or(""), "End Comments")) lines.next();
  LabTable table(std::move(lines), options);
  collector.add_table(table);
}

}  // namespace

ImportFormat zplot_format() {
  return {"a ZPlot export",
          [](const Lines& start) {
            const std::string_view first = start.peek().value_or("");
            return contains(first, "zplot2 ascii") || contains(first, "zplotw data file") ||
                   contains(first, "z60w data file");
          },
          read_zplot};
}

}  // namespace foucault
