#include "foucault/inspection/reading/curve_file.h"

#include "foucault/signals/tables/table.h"

namespace foucault {
namespace {

std::array<std::size_t, 2> curve_columns(const LabTable& table, std::array<std::string_view, 2> symbols) {
  std::array<std::size_t, 2> columns{0, 1};
  if (table.width() == 2) return columns;
  const std::string fault = fmt::format("it has {} columns, and needs 2", table.width());
  if (symbols[0].empty()) table.lines().fail(fault);
  for (int i = 0; i < 2; ++i) {
    const auto is_named = [&](const Heading& heading) {
      return heading.key.substr(0, heading.key.find('_')) == symbols[i];
    };
    if (std::ranges::count_if(table.headings(), is_named) != 1)
      table.lines().fail(
          fmt::format("{}, or just one headed '{}' and one '{}'", fault, symbols[0], symbols[1]));
    columns[i] = std::ranges::find_if(table.headings(), is_named) - table.headings().begin();
  }
  return columns;
}

/// A first row with one unreadable cell would pass for the header, and the true header's units would be lost.
void check_header(Lines lines, std::size_t header_line) {
  std::string_view line;
  while (lines.number() < header_line) line = lines.next().value_or("");
  if (line.find_first_of("#%!") == 0) return;
  for (const char separator : std::string_view("\t;,|")) {
    Cells cells;
    cells.cut(line, separator);
    if (cells.written_size() > 1 && cells.count_numbers() > 0)
      lines.fail(fmt::format("{} is neither a header nor a row of two numbers", excerpt(line)));
  }
}

}  // namespace

CurveFile read_curve_file(const Curve& curve, const std::string& path, const std::filesystem::path& scenario,
                          std::size_t most_points, std::array<std::string_view, 2> symbols) {
  try {
    const Lines lines(scenario.parent_path() / curve.name);
    LabTable table(lines, {});
    check_header(lines, table.lines().number());
    const auto [left, right] = curve_columns(table, symbols);
    CurveFile file;
    if (table.headings().size() > std::max(left, right))
      file.headings = {table.headings()[left], table.headings()[right]};
    while (table.next_row()) {
      if (file.points.size() == most_points)
        table.lines().fail(fmt::format("it has more than {} rows, which is the limit", most_points));
      const double first = table.number(left);
      file.points.emplace_back(first, table.number(right));
    }
    if (file.points.empty()) table.lines().fail("it has no rows of numbers");
    return file;
  } catch (const InputError& fault) {
    throw KeyError(path, "names a table that cannot be read: {}", fault.what());
  }
}

}  // namespace foucault
