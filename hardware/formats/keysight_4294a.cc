#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "foucault/hardware/formats/formats.h"

namespace foucault {
namespace {

struct TracePoint {
  double frequency_hz;
  Complex value;
  std::optional<Complex> impedance;  ///< What the analyzer worked the trace out from, if that was saved too.
  TextPlace at;
};

/// A trace's table runs to the next trace. "FORMAT" is only the display's scale.
std::vector<TracePoint> read_trace(Lines lines, const ReadingCollector& collector) {
  TableOptions options = collector.table_options();
  options.is_known = [](const Heading& heading) {
    return heading.key == "frequency" || heading.key.starts_with("data_");
  };
  LabTable table(lines.take_until([](std::string_view line) { return contains(line, "TRACE:"); }), options);
  const auto column = [&](std::string_view key) -> std::size_t {
    return std::ranges::find(table.headings(), key, &Heading::key) - table.headings().begin();
  };
  const std::size_t none = table.headings().size();
  const std::size_t frequency = column("frequency");
  const std::array trace{column("data_trace_real"), column("data_trace_imag")};
  const std::array data{column("data_real"), column("data_imag")};
  if (std::max({frequency, trace[0], trace[1]}) == none)
    table.lines().fail(
        "the trace lacks one of the columns 'Frequency', 'Data Trace Real' and 'Data Trace Imag'");
  const auto complex_at = [&](std::array<std::size_t, 2> parts) {
    return Complex{table.number(parts[0]), table.number(parts[1])};
  };
  std::vector<TracePoint> points;
  while (table.next_row())
    points.push_back({table.number(frequency), complex_at(trace),
                      std::max(data[0], data[1]) == none ? std::nullopt : std::optional(complex_at(data)),
                      table.lines().place()});
  return points;
}

/// A trace that shows data less memory, or the like, is no impedance.
void check_against_data(const TracePoint& magnitude) {
  constexpr double beyond_rounding = 1e-3;
  const double size = std::abs(magnitude.impedance.value_or(magnitude.value));
  if (std::abs(std::abs(magnitude.value) - size) > beyond_rounding * size)
    magnitude.at.fail(fmt::format(
        "the trace is {} ohm, but 'Data Real' and 'Data Imag' give {:.7g}; save it without trace math",
        magnitude.value.real(), size));
}

/// A trace's Real and Imag are not R and X: each trace is one of the two measured parameters.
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
  ColumnMap map =
      collector.map_columns(headings, {.columns = std::vector<TableSample::Column>(headings.size())}, header);
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i].frequency_hz != second[i].frequency_hz)
      second[i].at.fail("trace B's frequency differs from trace A's");
    if (first[i].value.imag() != 0 || second[i].value.imag() != 0)
      first[i].at.fail("the traces are complex; save two real parameters, such as |Z| and phase");
    if (headings[1].name == "|z|") check_against_data(first[i]);
    collector.add_row(map, std::array<Complex, 3>{first[i].frequency_hz, first[i].value, second[i].value},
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
