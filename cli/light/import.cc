#include <cmath>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/signals/write.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault::cli {
namespace {

/// For an option that is given once for all files, or once for each.
void describe_files(const Arguments& arguments, const std::string& option, std::string CaseInfo::*field,
                    std::vector<LabelledFile>& files) {
  const std::vector<std::string> values = arguments.all(option);
  if (values.size() > 1 && values.size() != files.size())
    throw InputError("there are {0} files and {1} {2}s; give --{2} once, or once for each file", files.size(),
                     values.size(), option);
  for (std::size_t i = 0; i < files.size() && !values.empty(); ++i)
    files[i].info.*field = values[i % values.size()];
}

std::vector<double> asked_grid(const Arguments& arguments) {
  if (!arguments.has("grid")) return {};
  const std::vector<double> numbers = arguments.numbers("grid", "FROM:TO:STEP");
  const double steps = (numbers[1] - numbers[0]) / numbers[2];
  if (!(numbers[2] > 0 && steps >= 0 && steps < 1e6))
    throw InputError("--grid must rise, in fewer than a million steps");
  std::vector<double> grid;
  for (int i = 0; i <= steps + 1e-9; ++i)
    grid.push_back(std::round((numbers[0] + i * numbers[2]) * 1e9) / 1e9);
  return grid;
}

int run_import(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  output_format(output);
  const Progress progress = console_progress(arguments);
  ImportPlan plan = measurement_plan(arguments, arguments.operands, progress);
  if (arguments.has("label-by-folder"))
    for (LabelledFile& entry : plan.files)
      entry.info.label = weakly_canonical(absolute(entry.file).parent_path()).filename().string();
  describe_files(arguments, "label", &CaseInfo::label, plan.files);
  describe_files(arguments, "name", &CaseInfo::name, plan.files);
  if (const auto list = arguments.text("list"))
    for (LabelledFile& entry : read_file_list(*list)) plan.files.push_back(std::move(entry));
  for (const LabelledFile& entry : plan.files) refuse_to_overwrite(output, {entry.file});  // a list's too
  plan.x_mm = asked_grid(arguments);
  write_derived_signals(output, import_files(plan, progress));
  return 0;
}

}  // namespace

Command import_command() {
  return {.operands = "[FILE...]",
          .description =
              "Turns analyzer exports into signals, and corrects them. It reads Wayne Kerr 6500B, Keysight "
              "E4990A and\n"
              "4294A, Solartron SMaRT and ZPlot exports, one-port Touchstone, LabVIEW .lvm, oscilloscope "
              "traces,\nplain tables and "
              "signals.\n"
              "Repeats become cases of one group, and many files one set.",
          .example = "foucault import examples/measured/team15-900hz.csv -o scan.h5",
          .options = with_measurement_options(
              {{"output,o", "OUT", "the signals to write, .h5 or .csv", Product::signals},
               {"label", "LABEL", "the class of all files, or, given once for each, of each in turn"},
               {"name", "NAME",
                "the case's name, likewise; files of one name, such as one per frequency, are one scan"},
               {"label-by-folder", "", "label each file with its folder's name"},
               {"list", "TABLE",
                "import the files of a table with the columns file, case, label, group and numbers"},
               {"grid", "FROM:TO:STEP", "resample every scan to these positions in mm"}}),
          .run = run_import};
}

}  // namespace foucault::cli
