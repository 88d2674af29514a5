#include "foucault/inspection/reading/curve_file.h"

#include "foucault/signals/tables/table.h"

namespace foucault {

CurveFile read_curve_file(const Curve& curve, const std::string& path, const std::filesystem::path& scenario,
                          std::size_t most_points) {
  try {
    LabTable table(Lines(scenario.parent_path() / curve.name), {});
    if (table.width() != 2) table.lines().fail(fmt::format("it has {} columns, and needs 2", table.width()));
    CurveFile file;
    if (table.headings().size() == 2) file.headings = {table.headings()[0], table.headings()[1]};
    while (table.next_row()) {
      if (file.points.size() == most_points)
        table.lines().fail(fmt::format("it has more than {} rows, which is the limit", most_points));
      const double first = table.number(0);
      file.points.emplace_back(first, table.number(1));
    }
    if (file.points.empty()) table.lines().fail("it has no rows of numbers");
    return file;
  } catch (const InputError& fault) {
    throw KeyError(path, "names a table that cannot be read: {}", fault.what());
  }
}

}  // namespace foucault
