#include "foucault/cli/commands.h"
#include "foucault/cli/measurement_options.h"
#include "foucault/cli/requests.h"
#include "foucault/support/error.h"

namespace foucault::cli {
namespace {

bool is_list_file(const std::string& file) {
  const std::string name = lower_case(file);
  if (!name.ends_with(".csv") && !name.ends_with(".html") && !name.ends_with(".htm"))
    throw InputError("{}: the name must end in .html for a report, or in .csv for the list", file);
  return name.ends_with(".csv");
}

int run_indications(const Arguments& arguments) {
  for (const std::string& file : arguments.all("output")) {
    is_list_file(file);
    check_writable(file);
  }
  const jobs::Findings findings = jobs::find_indications(request_of(arguments));
  for (const std::string& file : arguments.all("output"))
    write_file(file, is_list_file(file) ? findings.csv() : findings.html());
  print_findings(arguments, findings);
  return 0;
}

}  // namespace

Command indications_command() {
  return {.operands = "SIGNALS...",
          .description =
              "Lists each indication of long pulls or rasters, with its place, peak-to-peak amplitude and "
              "phase.\n"
              "A standard sets its through-wall hole to 40 degrees, and gives each flaw's side and depth.\n"
              "--channel and --frequency also choose what is read, such as lead-trail at 400000.",
          .example = "foucault indications pull.csv --standard standard.h5 -o report.html -o list.csv",
          .options = with_measurement_options(
              {{"standard", "FILE", "the scans of a calibration standard"},
               {"standard-flaws", "LIST",
                "its indications in order, if its cases do not say: such as 100,60,20,near-10,support; - "
                "passes one over"},
               {"volts", "V", "the through-wall hole's amplitude (default: 4)"},
               {"reversed", "", "the pull runs the other way than the standard"},
               {"threshold", "T", "leave out fainter indications; with a standard, in volts"},
               {"longest-mm", "L", "list the ends of anything longer apart (default: 100)"},
               {"output,o", "FILE", "a report (.html) or the list (.csv); may be repeated", Product::page},
               {"json", "", "print a list of {case, channel, x_mm, peak_to_peak, phase_deg, ...}"}}),
          .run = run_indications};
}

}  // namespace foucault::cli
