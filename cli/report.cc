#include "foucault/cli/commands.h"
#include "foucault/cli/requests.h"

namespace foucault::cli {
namespace {

int run_report(const Arguments& arguments) {
  const std::string output = page_file(arguments);
  write_file(output, jobs::draw_report(request_of(arguments)).html());
  return 0;
}

}  // namespace

Command report_command() {
  return {"SIGNALS|SCENARIO",
          "Draws any file of signals as one HTML page that needs no network.\n"
          "For a scenario (.toml) it draws the set-up, flux lines and the signals of some cases.",
          "foucault report examples/measured/team15-900hz.csv -o report.html",
          {{"output,o", "REPORT.html", "the page to write", Product::page}},
          run_report};
}

}  // namespace foucault::cli
