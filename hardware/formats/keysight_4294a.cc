#include <fmt/core.h>

#include <array>

#include "foucault/hardware/formats/formats.h"

namespace foucault {
namespace {

struct TracePoint {
  double frequency_hz;
  double value;
  double imaginary;
  TextPlace at;
};

/// A trace's table runs to the next trace. "FORMAT" is only the display's scale.
std::vector<TracePoint> read_trace(Lines lines, const ReadingCollector& collector) {
  LabTable table(lines.take_until([](std::string_view line) { return contains(line, "TRACE:"); }),
                 {.decimal_mark = collector.options().decimal_mark});
  std::vector<TracePoint> points;
  while (table.next_row())
    points.push_back({table.number(0), table.number(1), table.number(2), table.lines().place()});
  return points;
}

/// The columns titled Real and Imag are not R and X: each trace is one of the two measured parameters.
void read_4294a(Lines lines, ReadingCollector& collector) {
  std::vector<Heading> headings{parse_heading("Frequency (Hz)"), parse_heading("Trace A"),
                                parse_heading("Trace B")};
  TextPlace header = lines.place();
  std::vector<TracePoint> first, second;
  while (const auto line = lines.next()) {
    if (contains(*line, "MEASURE PARAMETER")) header = lines.place();
    if (contains(*line, "IMPEDANCE MAG PHASE")) {
      headings[1] = parse_heading("|Z| (ohm)");
      if (contains(*line, "(DEG)") || contains(*line, "(RAD)"))
        headings[2] = parse_heading(contains(*line, "(DEG)") ? "phase (deg)" : "phase (rad)");
    }
    if (contains(*line, "SWEEP TYPE") && !contains(*line, "FREQ") && !contains(*line, "LIST"))
      lines.fail("this is not a sweep of frequency");
    if (!contains(*line, "TRACE:")) continue;
    std::vector<TracePoint>& trace = contains(*line, "TRACE: A") ? first : second;
    if (!trace.empty()) lines.fail("this trace is in the file twice");
    trace = read_trace(lines, collector);
  }
  if (first.size() != second.size())
    lines.fail(
        fmt::format("trace A has {} points and trace B {}; the file is cut short, or only one was saved",
                    first.size(), second.size()));
  const ColumnMap columns(headings, headings.size(), collector.options(), header);
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i].frequency_hz != second[i].frequency_hz)
      second[i].at.fail("trace B's frequency differs from trace A's");
    if (first[i].imaginary != 0 || second[i].imaginary != 0)
      first[i].at.fail("the traces are complex; save two real parameters, such as |Z| and phase");
    collector.add_row(columns, std::array{first[i].frequency_hz, first[i].value, second[i].value},
                      first[i].at);
  }
}

}  // namespace

ImportFormat keysight_4294a_format() {
  return {"a Keysight 4294A export",
          [](const Lines& start) {
            return contains(start.ahead(), "measure parameter:") && contains(start.ahead(), "trace:");
          },
          read_4294a};
}

}  // namespace foucault
