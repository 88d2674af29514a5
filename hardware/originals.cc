#include "foucault/hardware/originals.h"

#include <algorithm>
#include <limits>

#include "foucault/hardware/formats/collector.h"
#include "foucault/hardware/import.h"
#include "foucault/signals/storage/csv.h"
#include "foucault/signals/storage/database.h"
#include "foucault/support/error.h"
#include "foucault/support/input_file.h"

namespace foucault {
namespace {

/// A file that cannot be read so is not recognised.
template <class Test>
bool reads_as(Test test) {
  try {
    return test();
  } catch (const InputError&) {
    return false;
  }
}

/// The first whole lines, so that a huge file costs no more than a small one.
Lines first_lines(const std::filesystem::path& file) {
  InputFile input(file, std::numeric_limits<std::size_t>::max());
  std::string text = input.next_piece();
  if (!input.next_piece().empty()) text.resize(text.find_last_of("\r\n") + 1);
  return {file.string(), std::move(text)};
}

/// Also one that needs options to import, or that has a bad cell.
bool starts_lab_table(Lines start, const ImportOptions& options) {
  LabTable table(std::move(start), ReadingCollector("", options, {}).table_options());
  const auto names_quantity = [](const Heading& heading) {
    const auto role = role_of(heading);
    return role && role->unit;
  };
  if (options.columns.empty() && std::ranges::none_of(table.headings(), names_quantity)) return false;
  while (table.next_row())
    for (std::size_t i = 0; i < table.width(); ++i)
      if (table.try_number(i)) return true;
  return false;
}

bool is_lab_export(const std::filesystem::path& file, const ImportOptions& options) {
  const Lines start = first_lines(file);
  if (is_signal_csv(start) || start.ahead().starts_with('<')) return false;  // pages and fields are markup
  return reads_as([&] { return starts_lab_table(start, options); }) ||
         !import_file(file, options).cases.empty();
}

bool holds_signals(const std::filesystem::path& file) {
  return hdf5::is_hdf5(file) ? hdf5::format_of(file) == database_format.name
                             : is_signal_csv(first_lines(file));
}

Signals provenance_of(const std::filesystem::path& file) {
  return hdf5::is_hdf5(file) ? DatabaseReader(file).read(0, 1) : parse_signal_csv(first_lines(file));
}

}  // namespace

void protect_original(const std::filesystem::path& output, Product product, const ImportOptions& options) {
  if (std::error_code absent; !is_regular_file(output, absent)) return;
  const auto refuse_if = [&](std::string_view content, auto test) {
    if (reads_as(test))
      throw InputError("{}: the output would replace {}; give it another name, or delete that file first",
                       output.string(), content);
  };
  refuse_if("an instrument's export or a lab table", [&] { return is_lab_export(output, options); });
  refuse_if("an acquired scan", [&] {
    const Signals held = provenance_of(output);
    return !held.history.empty() && has_measurements(held) &&
           (held.history.back().starts_with("acquired") || held.history.back().starts_with("left out"));
  });
  if (product == Product::model) refuse_if("signals with a model", [&] { return holds_signals(output); });
  if (product == Product::simulated_signals)
    refuse_if("measured signals", [&] { return has_measurements(provenance_of(output)); });
}

}  // namespace foucault
