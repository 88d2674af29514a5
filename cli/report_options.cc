#include "foucault/cli/report_options.h"

#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault::cli {

std::string page_file(const Arguments& arguments) {
  std::string file = arguments.required("output");
  if (const std::string name = lower_case(file); !name.ends_with(".html") && !name.ends_with(".htm"))
    throw InputError("{}: a report's name must end in .html", file);
  return file;
}

Command describe_report(int (*run)(const Arguments&)) {
  return {"SIGNALS|SCENARIO",
          "Draws any file of signals as one HTML page that needs no network.\n"
          "For a scenario (.toml) it draws the set-up, flux lines and the signals of some cases.",
          "foucault report examples/measured/team15-900hz.csv -o report.html",
          {{"output,o", "REPORT.html", "the page to write", Product::page}},
          run};
}

}  // namespace foucault::cli
