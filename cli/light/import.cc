#include "foucault/cli/commands.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/cli/requests.h"
#include "foucault/signals/write.h"

namespace foucault::cli {
namespace {

int run_import(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  output_format(output);
  write_derived_signals(output, jobs::import_inputs(request_of(arguments)));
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
